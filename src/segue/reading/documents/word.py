"""DOCX: the body's paragraphs, with tracked changes accepted."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from segue.core.limits import MAX_DOCUMENT_XML_BYTES
from segue.extras import needing
from segue.reading.binary import read_archive, reading_as
from segue.reading.documents.prose import (
    CLOSING_MARKS,
    MONOSPACE,
    Block,
    could_be_heading,
    ends_sentence,
    prose_record,
)
from segue.reading.record import ReadOptions, Record

_NAMESPACES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_ON = "[not(@w:val='0' or @w:val='false')]"


def _query(path: str) -> Any:
    return etree.XPath(path, namespaces=_NAMESPACES)


_PARAGRAPHS = _query(
    ".//w:p[not(ancestor::w:txbxContent or ancestor::w:sdt[w:sdtPr/w:docPartObj])]"
)
_RUNS = _query(
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent"
    f" or w:rPr/w:vanish{_ON})]"
)
_IN_TABLE = _query("boolean(ancestor::w:tbl)")
_STYLE = _query("string(w:pPr/w:pStyle/@w:val)")
_IS_OUTLINED = _query("boolean(w:pPr/w:outlineLvl[@w:val < 9])")
_IS_LISTED = _query("boolean(w:pPr/w:numPr/w:numId[@w:val != '0'])")
_IS_BOLD = _query(f"boolean(w:rPr/w:b{_ON})")
_IS_RAISED = _query("boolean(w:rPr/w:vertAlign[@w:val='superscript'])")
_FONT = _query("string(w:rPr/w:rFonts/@w:ascii)")
_SIZE = _query("string(w:rPr/w:sz/@w:val)")
_NOT_PROSE = re.compile(
    r"\b(title|subtitle|heading|caption|toc|index|header|footer|footnote|endnote|bibliography"
    r"|author|date|code|preformatted|macro|table of figures)\b",
    re.IGNORECASE,
)


class _Paragraph(NamedTuple):
    block: Block
    in_table: bool
    is_bold: bool
    is_monospace: bool
    size: int
    """In half points, where set by hand on the whole paragraph; otherwise 0."""


def read_docx(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    with needing("office", f"{name}: reading DOCX"):
        import docx

    with reading_as("DOCX", name):
        document = docx.Document(read_archive(stream, name, MAX_DOCUMENT_XML_BYTES))
        paragraphs = list(_paragraphs(document))
    # Some forms put the whole text in a table's cell.
    if {p.in_table for p in paragraphs if ends_sentence(p.block.text)} != {True}:
        paragraphs = [p for p in paragraphs if not p.in_table]
    yield prose_record(_without_hand_set_headings(paragraphs), name, options)


def _paragraphs(document: Any) -> Iterator[_Paragraph]:
    styles = {style.style_id: _lineage(style) for style in document.styles if style.type == 1}
    for element in _PARAGRAPHS(document.element.body):
        lineage = styles.get(_STYLE(element), [])
        with_styles = [element, *(style.element for style in lineage)]
        if any(map(_IS_OUTLINED, with_styles)) or any(
            _NOT_PROSE.search(style.name or "") for style in lineage
        ):
            continue
        runs, before = {}, ""
        for run in _RUNS(element):
            if not (before.endswith(CLOSING_MARKS) and _IS_RAISED(run)):  # a note's mark
                runs[run] = run.text
                before = runs[run] or before
        if not (visible := [run for run, text in runs.items() if text.strip()]):
            continue
        yield _Paragraph(
            Block("".join(runs.values()), any(map(_IS_LISTED, with_styles))),
            in_table=_IN_TABLE(element),
            is_bold=all(map(_IS_BOLD, visible)),
            is_monospace=all(MONOSPACE.search(_FONT(run)) for run in visible),
            size=min(int(size) if (size := _SIZE(run)).isdecimal() else 0 for run in visible),
        )


def _lineage(style: Any) -> list[Any]:
    lineage: list[Any] = []
    while style is not None and style not in lineage:
        lineage.append(style)
        style = style.base_style
    return lineage


def _without_hand_set_headings(paragraphs: list[_Paragraph]) -> Iterator[Block]:
    """Many writers use no styles: a heading is only bold or large, and code is in Courier."""
    looks: Counter[tuple[bool, bool, int]] = Counter()
    for paragraph in paragraphs:
        looks[paragraph.is_bold, paragraph.is_monospace, paragraph.size] += len(
            paragraph.block.text
        )
    bold, monospace, size = max(looks, key=looks.__getitem__, default=(False, False, 0))
    for paragraph in paragraphs:
        stands_out = paragraph.is_bold > bold or paragraph.size > (size or 24)
        is_heading = stands_out and could_be_heading(paragraph.block.text)
        if not is_heading and paragraph.is_monospace <= monospace:
            yield paragraph.block
