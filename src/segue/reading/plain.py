"""Plain text and JSON Lines."""

import io
import json
from collections.abc import Iterator

from segue.reading.decoding import read_lines, read_text
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields


def read_plain(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    yield Record(id=name, text=read_text(stream, name), split=options.split)


def read_json_lines(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    for number, line in enumerate(read_lines(stream, name), start=1):
        if not line.strip():
            continue
        place = f"{name}:{number}"
        try:
            fields = json.loads(line.strip(), strict=False)
        except json.JSONDecodeError as error:
            yield BadRecord(place, f"{place}: not valid JSON: {error.msg} (column {error.colno})")
        except (ValueError, RecursionError):
            yield BadRecord(place, f"{place}: the JSON is nested too deeply, or a number is huge")
        else:
            yield read_fields(fields, place, options)
