"""WET, the form in which Common Crawl keeps the text of web pages."""

import io
from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

from segue.core.errors import SegueError
from segue.core.limits import MAX_DOCUMENT_CHARACTERS
from segue.reading.binary import reading_as
from segue.reading.decoding import too_long
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields

SIGN = b"WARC/"
_MOST_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
_FIELDS = {
    "id": "WARC-Record-ID",
    "url": "WARC-Target-URI",
    "date": "WARC-Date",
    "language": "WARC-Identified-Content-Language",
}


class Entry(NamedTuple):
    data: bytes
    """As it stands in the file, with its headers and the blank lines after it."""
    fields: dict[str, Any] | None
    """None if it is no page, but a note on the crawl."""


def read_wet(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    options = replace(options, markup="plain") if options.markup == "auto" else options
    pages = (entry.fields for entry in entries(stream, name) if entry.fields)
    for number, fields in enumerate(pages, start=1):
        yield read_fields(fields, f"{name}:{number}", options)


def entries(stream: io.BufferedReader, name: str) -> Iterator[Entry]:
    from warcio.archiveiterator import ArchiveIterator

    held, start = bytearray(), 0

    def read(size: int) -> bytes:
        held.extend(data := stream.read1(size))
        if len(held) > _MOST_BYTES:
            raise too_long(f"{name}: a page")
        return data

    if not SIGN.startswith(stream.peek(len(SIGN))[: len(SIGN)]):  # warcio would unpack it again
        raise SegueError(f"{name} is no WET file: it does not begin with {SIGN.decode()}")
    with reading_as("WET", name):
        archive = ArchiveIterator(SimpleNamespace(read=read), no_record_parse=True)
        for record in archive:
            if record.rec_type == "response":
                raise SegueError(f"{name} holds pages as they were fetched; use their WET file")
            body = record.raw_stream.read()
            archive.read_to_end()
            if len(body) != record.length or archive.err_count:
                raise SegueError(f"{name} is cut short, or a page's Content-Length is wrong")
            fields = {key: record.rec_headers.get_header(h) for key, h in _FIELDS.items()}
            fields["text"] = body.decode(errors="replace")
            size, start = archive.offset - start, archive.offset
            is_page = record.rec_type in ("conversion", "resource")
            yield Entry(bytes(held[:size]), fields if is_page else None)
            del held[:size]
