"""Plain text and JSON Lines."""

import io
from collections.abc import Iterator

from segue.core.errors import SegueError
from segue.reading.decoding import read_lines, without_fences
from segue.reading.markup import document_record
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields
from segue.reading.values import parse_json


def read_plain(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    yield document_record(stream, name, options, "plain")


def read_json_lines(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    for number, line in enumerate(
        without_fences(read_lines(stream, name, options.encoding)), start=1
    ):
        if not line.strip():
            continue
        place = f"{name}:{number}"
        try:
            fields = parse_json(line.strip())
        except SegueError as error:
            yield BadRecord(place, f"{place}: {error}")
        else:
            yield read_fields(fields, place, options)
