"""What `fuzz.py` feeds: for each parser, a way in from bytes, first inputs and its syntax."""

import io
import json
import random
import zipfile
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from xml.sax.saxutils import escape

from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from segue.reading.documents.pdf.glyphs import UNMAPPED, Face, Glyph
from segue.reading.documents.pdf.lines import page_lines
from segue.reading.documents.pdf.paragraphs import page_blocks
from segue.reading.documents.prose import record_of_blocks
from segue.reading.formats import read_stream
from segue.reading.record import ReadOptions, Record, each_turn
from tests.ooxml import sheet_parts, word_parts, zipped
from tests.reading.documents import test_blocks as markups
from tests.treebank import CHAINED


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: list[bytes]
    tokens: list[bytes]
    lead: int = 0
    """How much of the first seed must come before repeated tokens."""


def read(kind: str, data: bytes, path: str | None = None) -> None:
    options = ReadOptions(text_field=path, every_turn=True)
    for found in read_stream(io.BufferedReader(io.BytesIO(data)), f"a.{kind}", options):
        for record in each_turn(found, options):
            if isinstance(record, Record):
                check(record)


def check(record: Record) -> None:
    if record.text is not None:
        for sentence in segment(record, ENGLISH).sentences:
            assert 0 <= sentence.start <= sentence.end <= len(record.text)


def read_by_path(data: bytes) -> None:
    path, _, line = data.partition(b"\n")
    read("json", line, path.decode(errors="replace"))


def xml_of(data: bytes, names: list[str], leaves: tuple[str, ...]) -> str:
    """Random bytes are seldom XML. Here a high byte opens an element, and a low one closes it."""
    pieces: list[str] = []
    opened: list[str] = []
    for byte in data:
        if byte >= 128 and len(opened) < 40:
            element = names[(byte - 128) % len(names)]
            pieces.append(f"<{element}>")
            opened.append(element.partition(" ")[0])
        elif byte < 32:
            pieces.append(f"</{opened.pop()}>" if opened else "")
        elif opened and opened[-1] in leaves:
            pieces.append(escape(chr(byte)))
    return "".join(pieces) + "".join(f"</{name}>" for name in reversed(opened))


_WORD = [
    *("w:p", "w:r", "w:t", "w:pPr", "w:rPr", "w:b", "w:vanish", "w:del", "w:ins", "w:br"),
    *("w:tbl", "w:tr", "w:tc", "w:trPr", "w:tblHeader"),
    *("w:sdt", "w:sdtPr", "w:showingPlcHdr", "w:drawing", "w:txbxContent", "w:numPr", "w:tab"),
    *("w:instrText", "w:sym", "w:style w:styleId='a'", "w:basedOn w:val='a'", "w:pStyle w:val='a'"),
    *("w:numId w:val='1'", "w:ilvl w:val='99'", "w:num w:numId='1'", "w:lvl w:ilvl='0'"),
    *("w:sz w:val='60'", "w:outlineLvl", "w:framePr w:dropCap='drop'", "w:rFonts w:ascii='Menlo'"),
    *(f"w:fldChar w:fldCharType='{stage}'" for stage in ("begin", "separate", "end")),
    *("mc:AlternateContent", "mc:Choice", "m:oMath", "m:oMathPara", "m:f", "m:e", "m:d", "m:t"),
]
_SHEET = [
    *("row", "c", "v", "is", "t", "si", "r", "rPh", "row r='9'", "c r='XFD1'", "c r='1'"),
    *(f"c t='{kind}'" for kind in ("s", "b", "d", "e", "str", "inlineStr")),
    *("c s='0'", "cellXfs", "xf numFmtId='14'", "numFmts", "numFmt"),
]


def read_word(data: bytes) -> None:
    xml = xml_of(data, _WORD, ("w:t", "m:t", "w:instrText"))
    parts = word_parts(xml, styles=xml, numbering=xml)
    read("docx", zipped(parts, zipfile.ZIP_STORED))


def read_sheet(data: bytes) -> None:
    xml = xml_of(data, _SHEET, ("t", "v"))
    read("xlsx", zipped(sheet_parts(xml, xml, xml), zipfile.ZIP_STORED))


_FACES = [Face(size, size > 11, size == 10) for size in (11, 8, 10, 14, 40)]


def read_page(data: bytes) -> None:
    """PDFium is not Segue's, so this starts at its glyphs. Low bytes move the pen."""
    pages: list[list[Glyph]] = [[]]
    x, y, face, after_space = 0.0, 0.0, _FACES[0], False
    for byte in data:
        if byte < len(_FACES):
            face = _FACES[byte]
        elif byte == 12:
            pages.append([])
            y = 0
        elif byte < 32:
            x, y = {9: (x + 40, y), 10: (0, y - 14), 11: (20, y - 14)}.get(byte, (0, y + byte - 16))
        elif byte > 32:
            text = (
                chr(UNMAPPED + byte - 128) if 128 <= byte < 160 else chr(byte).strip() or "\u2022"
            )
            pages[-1].append(Glyph(text, x, y, face, after_space))
        x, after_space = x + face.size / 2, byte == 32
    check(record_of_blocks(page_blocks(list(page_lines(pages))), "a.pdf", ReadOptions()))


def _target(
    run: str | Callable[[bytes], None], seeds: list[str], tokens: str, lead: int = 0
) -> Target:
    reader = partial(read, run) if isinstance(run, str) else run
    return Target(reader, [s.encode() for s in seeds], tokens.encode().split(b"~"), lead)


def _tree_target(run: Callable[[bytes], None], paragraph: bytes, count: int) -> Target:
    draw = random.Random(0)
    noise = [bytes(draw.choices([0] * count + [*range(128, 128 + count)], k=60)) for _ in range(20)]
    seeds = [paragraph, *(paragraph[:at] + n + paragraph for at, n in enumerate(noise))]
    leaves = [bytes([128 + number, 0]) for number in range(count)]
    return Target(run, seeds, [paragraph, paragraph[1:-1], paragraph[2:-2], *leaves[:8]], lead=1)


_PROSE = 'Title\n\nDr. Lee said: "Go on." It was 5 p.m.\n1) one\n- two\n  more...\nA wo-\nrd.\n'
_CHAT = {"id": 1, "messages": [{"role": "assistant", "content": [{"type": "text", "text": "A."}]}]}
_PAGE = "\3Title\n\n\0Ann Lee\n\n\4W\0e ran to the wa-\nter.\n1. It \x1cs so.\n\nReferences\n\x0c"
_JSON = '[~]~{~}~"text":~"sentences":~"documents":~"columns":~"data":~"role":~null~"\\ud800"~1e999'
_MARKDOWN = "*~_~`~[~](~![~<~>~#~- ~1. ~|~\n~```~$$~:::~!!! ~{%~{{~[[~%%~<!--~[^1]~\\~&~    ~<a "
TARGETS = {
    "txt": _target("txt", [_PROSE], '.~. ~"~\n~\r~- ~1) ~(~[1]~...~A. ~a-\n~ ~\u00a0~:)~\ufeff'),
    "md": _target("md", [markups.MARKDOWN, _PROSE], _MARKDOWN),
    "mdx": _target("mdx", ["import A from 'a'\n\n<A b={c}>It is.</A> {d}"], "<A ~{~}~/>~export ~'"),
    "html": _target(
        "html",
        [markups.HTML],
        "<p>~<b>~</b>~<br>~<li>~<td>~<table>~<pre>~<sup>~<!--~<~&amp;~&#~<a href=~<main>~<script>",
    ),
    "rst": _target("rst", [markups.RST], "*~``~`~|~_~::\n~.. ~:r:`~\n  ~==\n~- ~+-~.. note:: ~\\"),
    "tex": _target(
        "tex",
        [markups.LATEX],
        "{~}~$~%~\\~\\item ~\\verb|~\\begin{~\\end{itemize}~\\emph{~\\newcommand~\\cite[~&~\n\n",
    ),
    "csv": _target(
        "csv",
        [
            'id,text\n1,"It is. So."\n',
            "sentences\t\n['A.' 'B.']\t\n",
            f'messages\n"{[*_CHAT["messages"]]}"',
        ],
        "\"~,~;~\t~\n~\"\n~text~sep=~['~```\n~array(~{'~ ",
        lead=8,
    ),
    "jsonl": _target("jsonl", [json.dumps(_CHAT)], _JSON),
    "json": _target("json", ['{"text": {"0": "A."}, "id": {"0": 1}}', json.dumps([_CHAT])], _JSON),
    "path": _target(read_by_path, [f"messages.0.content\n{json.dumps(_CHAT)}"], ".~[0]~.-1"),
    "conllu": _target(
        "conllu",
        [CHAINED, "# global.columns = FORM UPOS HEAD DEPREL\nA\tX\t0\troot\n"],
        "\t~\n~# newdoc\n~# global.columns = ~Entity=~(e1~e1)~1-2~1.1~|~_",
    ),
    "grid": _target("grid", ["a S - O\nb X X -\n", "# id=a\nS-\n-O\n"], "S~- ~\n~#"),
    "docx": _tree_target(read_word, b"\x80\x81\x82It is so. We ran\0\0\0", len(_WORD)),
    "xlsx": _tree_target(read_sheet, b"\x80\x8f\x82text\0\0\0", len(_SHEET)),
    "pdf": _target(
        read_page, [_PAGE * 2], "\n~\n1 ~\t~\x0c~\4A\0\n~a-\n~\n\n~- ~. ~\x0b~References\n"
    ),
}
