"""Text in any markup -> blocks, whether it came as a file, a field or a string."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from segue.core.blocks import Block, Kind
from segue.core.errors import LimitError
from segue.core.limits import MAX_LINES
from segue.reading.compression import without_compression
from segue.reading.decoding import HEAD_BYTES, read_source
from segue.reading.documents.includes import with_includes
from segue.reading.documents.layout import plain_blocks
from segue.reading.documents.markdown.signs import has_emphasis_only, holds_html, is_markdown
from segue.reading.documents.nesting import naming
from segue.reading.documents.passes import finished
from segue.reading.model_output import UNFINISHED, answer_in, asides, blanked
from segue.reading.record import Markup, ReadOptions, Record

# Imported on demand, so that no markup pays for another's library.
_PARSERS = {
    "markdown": "markdown.blocks.markdown_blocks",
    "mdx": "markdown.blocks.mdx_blocks",
    "html": "html.blocks.html_blocks",
    "rst": "rst.rst_blocks",
    "latex": "latex.latex_blocks",
    "asciidoc": "pandoc.reader.asciidoc_blocks",
    "org": "pandoc.reader.org_blocks",
    "typst": "pandoc.reader.typst_blocks",
    "wikitext": "pandoc.reader.wikitext_blocks",
}
_DECLARED = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_EXCEL_LINE_END = re.compile(r"(?<!`)(?:_x000[AD]_)+(?!`)", re.I)


def blocks_of(record: Record) -> Sequence[Block]:
    if record.blocks is not None:
        return record.blocks
    text, markup = _with_line_ends(record.text or ""), markup_of(record)
    if len(text) > MAX_LINES and (lines := max(text.count("\n"), text.count("\r"))) > MAX_LINES:
        raise LimitError(f"the text has {lines:,} lines, over the limit of {MAX_LINES:,}")
    if not (spans := asides(text)):
        return _parsed(text, markup, record)
    omitted = [
        Block(text[start:end], Kind.OMITTED, reason=reason, start=start, end=end)
        for start, end, reason in spans
    ]
    blocks = [*_parsed(blanked(text, spans), markup, record), *omitted]
    return sorted(blocks, key=lambda block: block.start)


def _with_line_ends(text: str) -> str:
    """Excel's `_x000D_` outlives its workbook, as pandas does not decode it. Offsets stay."""

    def decoded(found: re.Match[str]) -> str:
        ends = (chr(int(digit, 16)) for digit in found[0][5::7])
        return "".join(ends).rjust(len(found[0]))

    return _EXCEL_LINE_END.sub(decoded, text)


def _parsed(text: str, markup: Markup, record: Record) -> Sequence[Block]:
    if markup == "plain":
        return (
            [Block(text, end=len(text))]
            if record.split == "lines"
            else finished(plain_blocks(text))
        )
    module, _, function = _PARSERS[markup].rpartition(".")
    blocks: list[Block] = getattr(import_module(f"segue.reading.documents.{module}"), function)(
        text
    )
    if record.markup == "auto" and has_emphasis_only(text):
        # Typed text has _italics_ too, and still no way to mark a heading.
        guessed = {b.start: b for b in plain_blocks(text) if b.kind == Kind.HEADING}
        blocks = [
            replace(guessed[block.start], text=block.text)
            if block.start in guessed and guessed[block.start].end == block.end
            else block
            for block in blocks
        ]
    return finished(blocks)


def markup_of(record: Record) -> Markup:
    """What the record's text is read as. Never `auto`."""
    if record.markup != "auto":
        return record.markup
    if record.blocks is not None:
        return "markdown"
    text = _with_line_ends(record.text or "")
    is_marked = record.split == "auto" and is_markdown(answer_in(text))
    return "markdown" if is_marked else "plain"


def overrides_auto(record: Record) -> bool:
    """Whether the same string would be read otherwise, had its markup not been named."""
    if record.markup == "auto" or record.blocks is not None or record.text is None:
        return False
    return record.markup != markup_of(replace(record, markup="auto"))


def markup_warnings(record: Record) -> tuple[str, ...]:
    text = record.text or ""
    spans = asides(text)
    if spans and spans[-1].reason == UNFINISHED:
        return ("the model's reasoning is never closed, so the text from its start on is left out",)
    if record.blocks is not None:
        return record.warnings
    if record.markup != "auto" or not holds_html(blanked(text, spans)):
        return with_includes(text, record.markup, None).warnings
    return ("the text holds HTML tags; to read it as HTML, use --markup html (markup='html')",)


def document_record(
    stream: io.BufferedReader, name: str, options: ReadOptions, markup: Markup
) -> Record:
    """A whole file as one record. `markup` is what its name suggests."""
    markup = markup if options.markup == "auto" else options.markup
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    declared = _declared_encoding(head) if markup == "html" else None
    text = read_source(stream, name, options.encoding or declared)
    record = Record(id=name, text=text, split=options.split, markup=markup)
    if markup_of(record) == "plain":
        return record
    with naming(name):
        if options.includes != "ignore":
            file = Path(name) if options.includes == "read" else None
            whole = with_includes(text, markup_of(record), file, options.encoding)
            record = replace(record, **whole._asdict())
        blocks = blocks_of(record)
    # A fix's offsets would count in the joined text, and so fit none of the files.
    blocks = [replace(block, fixable=False) for block in blocks] if record.parts else blocks
    return replace(record, blocks=tuple(blocks))


def read_markdown(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    """Read as a string is, so that both get one score."""
    is_named = without_compression(name.lower()).endswith((".md", ".markdown"))
    is_sure = options.split == "lines" and (is_named or bool(options.input_format))
    yield document_record(stream, name, options, "markdown" if is_sure else "auto")


def _reader(markup: Markup) -> Callable[[io.BufferedReader, str, ReadOptions], Iterator[Record]]:
    return lambda stream, name, options: iter([document_record(stream, name, options, markup)])


read_html, read_mdx = _reader("html"), _reader("mdx")
read_rst, read_latex = _reader("rst"), _reader("latex")
read_asciidoc, read_org = _reader("asciidoc"), _reader("org")
read_typst, read_wikitext = _reader("typst"), _reader("wikitext")


def _declared_encoding(head: bytes) -> str | None:
    try:
        encoding = (
            codecs.lookup(match[1].decode()).name if (match := _DECLARED.search(head)) else ""
        )
        is_narrow = b"<a".decode(encoding) == "<a" and not encoding.startswith("utf")
    except (LookupError, UnicodeError):
        return None
    # Browsers read pages that claim Latin-1 as Windows-1252.
    return {"iso8859-1": "cp1252", "ascii": "cp1252"}.get(encoding, encoding) if is_narrow else None
