"""Text in any markup -> blocks, whether it came as a file, a field or a string."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module

from segue.core.blocks import Block
from segue.core.errors import SegueError
from segue.reading.decoding import HEAD_BYTES, read_text
from segue.reading.documents.layout import plain_blocks
from segue.reading.record import Markup, ReadOptions, Record

# Imported on demand, so that no markup pays for another's library.
_PARSERS = {
    "markdown": "markdown.blocks.markdown_blocks",
    "mdx": "markdown.blocks.mdx_blocks",
    "html": "html.blocks.html_blocks",
    "rst": "rst.rst_blocks",
    "latex": "latex.latex_blocks",
}
# Lists are no sign: plain text has them too, and both readers take them alike.
_MARKDOWN_LINE = re.compile(
    r"""\n[ \t]*(?: \#{1,6}[ \t] | ``` | ~~~ | >[ \t>] | \$\$ | \\\[ | ::: | (?:!!!|\?\?\?)[ ]\w
                 | \[[^\]\n]{1,200}\]:[ ] | [-*+][ ]\[[ xX]\][ ] | (?:===+|---+|\+\+\+)[ \t]*\r?\n
                 | (?:-[ ]){2,}\w
                 | \|?[ :]*-{2,}[ :]*\| | \|[ :]*- | </?(?:details|div|img|table)\b
                 | (?:import|export)[ ][^\n]{1,200}(?:['"];?|[{;])\r?\n )""",
    re.VERBOSE,
)
# Each branch opens with its own character, since only then does the engine skip ahead quickly.
_MARKDOWN_INLINE = re.compile(
    r"""\*(?<![\w*]\*)(?:\*{0,2})[^\s*][^*\n]{0,300}(?<!\s)\*(?!\w)
      | \*\*[^\s*][^*]{0,600}\*\*
      | _(?<!\w_)_?[^\s_][^_\n]{0,300}(?<!\s)__?(?!\w)
      | `(?<![`\w]`)[^`\s](?:[^`\n']|(?<=[\W\w])'(?![\s.,])){0,200}`(?!\w)
      | \](?:\([^\s()]|\[\w{0,30}[a-z]\]) | \[(?:\[[^\]\n]{1,200}\]\]|\^\w) | ~~\w
      | \{[{%] | %%[ \w] | <(?:!--|https?:|br\b) | \\[(*_\#]""",
    re.VERBOSE,
)
_INDENTED = re.compile(r"\n[ \t]*\r?\n(?: {4}|\t)[ \t]*(\S[^\n]*)")
_CODE = re.compile(r"[=_{}<>$\\]|\w\(|\w\.\w+\(| --?[a-z]|^[a-z]+ [^.]*$")
_PARAGRAPH_START = re.compile(r"(?:\A|\n[ \t]*\r?\n)( {4}|\t)?[ \t]*[A-Z\"\u201c]")
_HTML = re.compile(r"</(?:p|div|li|h[1-6]|td|span|a|body|strong|em|b|i)>|<p>", re.IGNORECASE)
_CODE_SPAN = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_DECLARED = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.I)


def blocks_of(record: Record) -> Sequence[Block]:
    if record.blocks is not None:
        return record.blocks
    text, markup = record.text or "", markup_of(record)
    if markup != "plain":
        module, _, function = _PARSERS[markup].rpartition(".")
        parse: Callable[[str], list[Block]] = getattr(
            import_module(f"segue.reading.documents.{module}"), function
        )
        return parse(text)
    return [Block(text, end=len(text))] if record.split == "lines" else plain_blocks(text)


def markup_of(record: Record) -> Markup:
    """What the record's text is read as. Never `auto`."""
    if record.markup != "auto":
        return record.markup
    return "markdown" if record.split == "auto" and is_markdown(record.text or "") else "plain"


def is_markdown(text: str) -> bool:
    """Whether anything in the text would be shown otherwise than it is typed."""
    lines = "\n" + text.removeprefix("\ufeff")
    if "\r" in text and "\n" not in text:
        lines = lines.replace("\r", "\n")
    if _MARKDOWN_LINE.search(lines):
        return True
    if not _MARKDOWN_INLINE.search(text):
        return any(_CODE.search(line) for line in _INDENTED.findall(lines))
    # Markdown would take a typescript's indented paragraphs for code.
    indents = _PARAGRAPH_START.findall(text)
    return 2 * sum(map(bool, indents)) <= len(indents)


def markup_warnings(record: Record) -> tuple[str, ...]:
    text = record.text or ""
    if record.markup != "auto" or record.blocks is not None or not _HTML.search(text):
        return ()
    if not _HTML.search(_CODE_SPAN.sub("", text)):
        return ()
    return ("the text holds HTML tags; to read it as HTML, use --markup html (markup='html')",)


def document_record(
    stream: io.BufferedReader, name: str, options: ReadOptions, markup: Markup
) -> Record:
    """A whole file as one record. `markup` is what its name suggests."""
    markup = markup if options.markup == "auto" else options.markup
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    text = read_text(stream, name, _declared_encoding(head) if markup == "html" else None)
    if head.startswith(codecs.BOM_UTF8) and not text.startswith("\ufeff"):
        text = "\ufeff" + text  # offsets count it, as they do in a string
    record = Record(id=name, text=text, split=options.split, markup=markup)
    if markup_of(record) == "plain":
        return record
    try:
        return replace(record, blocks=tuple(blocks_of(record)))
    except SegueError as error:
        raise SegueError(str(error).replace("the text", name, 1)) from None


def read_markdown(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    """Read as a string is, so that both get one score."""
    yield document_record(stream, name, options, "auto" if options.split == "auto" else "markdown")


def read_html(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    yield document_record(stream, name, options, "html")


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
