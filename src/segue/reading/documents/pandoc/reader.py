"""Each format that pandoc reads for Segue, with what has to be kept from pandoc."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace

from segue.core.blocks import Block
from segue.core.errors import SegueError
from segue.core.limits import MAX_UNPACKED_BYTES
from segue.reading.binary import read_bytes, reading_as
from segue.reading.documents.aligning import aligned
from segue.reading.documents.nesting import check_size, naming, too_deep
from segue.reading.documents.offsets import LINE_END
from segue.reading.documents.pandoc.asciidoc import preprocessed
from segue.reading.documents.pandoc.program import syntax_tree
from segue.reading.documents.pandoc.tree import tree_blocks
from segue.reading.documents.pandoc.typst import without_code
from segue.reading.documents.passes import finished
from segue.reading.documents.prose import record_of_blocks
from segue.reading.record import ReadOptions, Record

_ORG_OPTIONS = "#+OPTIONS: H:100 ^:{}\n"  # every headline is one, and `a_b` has no subscript
_ORG_LOG = re.compile(r'^[ \t]*(?:(?:CLOCK|SCHEDULED|DEADLINE|CLOSED): |- State ").*', re.MULTILINE)
# pandoc gives up on an Org file at a backslash that starts no command, so it gets a stand-in.
_LONE_BACKSLASH = re.compile(
    r"\\(?![a-zA-Z()\[\]]|\\?[ \t]*\n)|(?:(?<=\S )|(?<=\S))\\(?=begin|end)"
)
_BACKSLASH = "\ue000"
_INNERMOST_TEMPLATE = re.compile(r"\{\{([^{}]*)\}\}")
_WIKI_NO_TEXT = re.compile(
    r"""<!--.*?(?:-->|\Z) | <ref\b[^<>]*/> | <(ref|gallery|timeline|imagemap)\b.*?(?:</\1>|\Z)
      | \[\[(?:Category|[a-z]{2,3}(?:-[a-z]+)*):[^\[\]]*\]\](?=\s*(?:\n|\[\[|\Z))""",
    re.VERBOSE | re.DOTALL,
)
_DEEPEST_TEMPLATE = 8


def _org(source: str) -> str:
    return _ORG_OPTIONS + _LONE_BACKSLASH.sub(_BACKSLASH, _ORG_LOG.sub("", source))


def _wikitext(source: str) -> str:
    source = re.sub(r"(?m)^:+ *(?=[*#])", "", _WIKI_NO_TEXT.sub("", source))  # indented lists
    for _ in range(_DEEPEST_TEMPLATE):
        source = _INNERMOST_TEMPLATE.sub(_template_words, source)
    return source


def _template_words(template: re.Match[str]) -> str:
    """Templates are defined elsewhere. These common ones stand for words of a sentence."""
    name, *arguments = (part.strip() for part in re.split(r"\|(?![^\[\]|]*\]\])", template[1]))
    name, words = name.lower(), [own for own in arguments if "=" not in own]
    if name in ("convert", "cvt", "val"):
        return " ".join(words[: 4 if words[2:] and words[2][:1].isdigit() else 2])
    if re.fullmatch(r"lang(-\w+)?|transl|nowrap|nobr|small|em|math|mvar|code|sic|ship", name):
        return "".join(words[-1:])
    if name in ("nihongo", "ill", "abbr", "as of"):
        return "As of " * (name == "as of") + "".join(words[:1])
    return {"ndash": "\u2013", "mdash": "\u2014", "snd": " \u2013 ", "nbsp": " "}.get(name, "")


def _markup(reader: str, prepared: Callable[[str], str]) -> Callable[[str], list[Block]]:
    def blocks(source: str) -> list[Block]:
        check_size(source)
        try:
            lines = LINE_END.split(source.removeprefix("\ufeff").replace("\u00a0", " "))
            text = prepared("".join(f"{line.rstrip()}\n" for line in lines))
            found = tree_blocks(syntax_tree(text.encode(errors="replace"), reader))
        except RecursionError:
            raise too_deep() from None
        return aligned([replace(b, text=b.text.replace(_BACKSLASH, "\\")) for b in found], source)

    return blocks


asciidoc_blocks, org_blocks = _markup("asciidoc", preprocessed), _markup("org", _org)
typst_blocks, wikitext_blocks = _markup("typst", without_code), _markup("mediawiki", _wikitext)


def read_packed(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    """EPUB, ODT and RTF, whose source no writer sees."""
    data, reader = read_bytes(stream, name), "rtf"
    if not data.lstrip().startswith(b"{\\rtf"):
        with reading_as("EPUB, ODT or RTF", name), zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                message = f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes"
                raise SegueError(message)
            reader = "odt" if "content.xml" in archive.namelist() else "epub"
    with naming(name):
        try:
            blocks = tree_blocks(syntax_tree(data, reader))
        except RecursionError:
            raise too_deep() from None
    record = record_of_blocks(blocks, name, options)
    yield replace(record, blocks=finished(record.blocks or ()))
