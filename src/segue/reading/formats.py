"""Which reader a file needs: told by its first bytes where they are sure, or else by its name."""

import io
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import PurePath

from segue.core.errors import SegueError
from segue.reading.binary import OLD_OFFICE, read_bytes
from segue.reading.compression import unpacked, without_compression
from segue.reading.decoding import HEAD_BYTES
from segue.reading.record import BadRecord, ReadOptions, Record

Reader = Callable[[io.BufferedReader, str, ReadOptions], Iterator[Record | BadRecord]]

# Imported on demand, so that no format pays for another's library.
_READERS = {
    "txt text": "plain.read_plain",
    "md markdown mdown mkd qmd rmd": "markup.read_markdown",
    "mdx": "markup.read_mdx",
    "rst rest": "markup.read_rst",
    "tex latex ltx": "markup.read_latex",
    "adoc asciidoc": "markup.read_asciidoc",
    "org": "markup.read_org",
    "typ": "markup.read_typst",
    "wiki mediawiki wikitext": "markup.read_wikitext",
    "ipynb": "documents.notebook.read_notebook",
    "srt vtt ass ssa": "documents.subtitles.read_subtitles",
    "epub odt ott rtf": "documents.pandoc.reader.read_packed",
    "html htm xhtml": "markup.read_html",
    "docx docm dotx dotm": "documents.word.reader.read_docx",
    "pdf": "documents.pdf.reader.read_pdf",
    "jsonl ndjson": "plain.read_json_lines",
    "json": "tables.json_array.read_json",
    "csv tsv": "tables.delimited.read_delimited",
    "xlsx xlsm xltx xltm": "tables.excel.read_xlsx",
    "parquet": "tables.parquet.read_parquet",
    "wet warc": "wet.read_wet",
    "conllu conllup cupt": "conll.read_conllu",
    "grid grids": "grids.read_grids",
}
FORMATS = {kind: reader for kinds, reader in _READERS.items() for kind in kinds.split()}
SAVE_AS = {"doc": "DOCX", "fodt": "ODT", "pages": "DOCX"} | dict.fromkeys(
    ("xls", "ods", "numbers"), "XLSX"
)
# Read as prose, these would give a score of their tags.
_OTHER_MARKUP = re.compile(
    "xml|dbk|docbook|dita|sgml|fb2|ttml|textile|creole|rdoc|pod|texi(nfo)?|man|roff|rnw|dj|muse|bib"
)
_PACKED = {
    "epub": re.compile(rb"mimetype.{0,80}application/(epub|vnd.oasis.opendocument.text)", re.S),
    "docx": re.compile(b"word/document"),
    "xlsx": re.compile(b"xl/workbook"),
}
_SIGNS = {
    "ipynb": re.compile(rb'\W{0,4}?\{\s*"cells"\s*:\s*\[\s*\{(?s:.*)"cell_type"'),
    "srt": re.compile(rb"\W{0,4}?(WEBVTT\b|\d+\s+[\d:]+,\d+ --> |\[Script Info\])"),
    "json": re.compile(rb'\W{0,40}?(\[\s*\{\s*"[^"\n]*"\s*:|\{[ \r]*\n\s*"[^"\n]*"\s*:)'),
    "jsonl": re.compile(rb'\W{0,40}?\{\s*"[^"\n]*"\s*:'),
    "wet": re.compile(rb"WARC/\d"),
    "html": re.compile(
        rb"\W{0,40}?<(!doctype html|html|body|\?xml[^>]*>\s*<(!doctype )?html)", re.I
    ),
    "tex": re.compile(rb"\W{0,4}?(%[^\n]*\n\s*)*\\documentclass\b"),
    "conllu": re.compile(rb"(?s:.*?)^(1\t([^\t\n]*\t){8}|\W*# global\.columns)", re.MULTILINE),
}


def format_of(name: str) -> str:
    return PurePath(without_compression(name.lower())).suffix.lstrip(".")


def why_unreadable(name: str) -> str:
    better = SAVE_AS.get(format_of(name))
    return f"save it as {better}" if better else "not a known kind of file"


def read_stream(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    stream = unpacked(stream, name)
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    kind = options.input_format or format_of(name)
    if head.startswith(b"%PDF-"):
        kind = "pdf"
    elif head.startswith(b"PAR1\x15"):
        kind = "parquet"
    elif head.startswith(b"{\\rtf"):
        kind = "rtf"
    elif kind in SAVE_AS and head.startswith((OLD_OFFICE, b"PK\x03\x04", b"<?xml")):
        raise SegueError(f"{name} is in a format that Segue cannot read; {why_unreadable(name)}")
    elif head.startswith(b"PK\x03\x04"):
        data = read_bytes(stream, name)
        stream = io.BufferedReader(io.BytesIO(data))
        kind = next((kind for kind, sign in _PACKED.items() if sign.search(data)), kind)
    elif kind in ("jsonl", "ndjson") and _SIGNS["json"].match(head):
        kind = "json"
    elif kind not in FORMATS:
        plain = head.replace(b"\0", b"")
        found = next((kind for kind, sign in _SIGNS.items() if sign.match(plain)), None)
        if not found and _OTHER_MARKUP.fullmatch(kind) and options.markup == "auto":
            advice = "convert it with pandoc, or read its tags too with --input-format txt"
            raise SegueError(f"{name} is in a markup that Segue cannot read; {advice}")
        kind = found or "md"
    module, _, function = FORMATS.get(kind, FORMATS["txt"]).rpartition(".")
    reader: Reader = getattr(import_module(f"segue.reading.{module}"), function)
    yield from reader(stream, name, options)
