"""A JSON file: records in an array, a table as pandas saves it, one record, or JSON Lines."""

import io
import re
from collections.abc import Iterator
from typing import Any

from segue.core.errors import SegueError
from segue.reading.binary import read_bytes
from segue.reading.chat import is_chat
from segue.reading.decoding import decode, without_fences
from segue.reading.fields import find_content, find_field
from segue.reading.plain import read_json_lines
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import SAMPLE_ROWS, Row, read_objects, read_rows
from segue.reading.tables.header import filled_cells, is_prose
from segue.reading.values import parse_json

_TWO_LINES = re.compile(rb"\W{0,4}?\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_LONG_LINE = 1 << 20


def read_json(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    stream = io.BufferedReader(stream, _LONG_LINE)
    if _TWO_LINES.match(stream.peek()):  # large corpora often give JSON Lines this ending
        yield from read_json_lines(stream, name, options)
        return
    data = read_bytes(stream, name)
    text = decode(data, name, options.encoding).strip()
    if text.startswith("```"):
        text = "".join(without_fences(io.StringIO(text, newline="")))
    try:
        value = parse_json(text)
    except SegueError as error:
        first, *rest = re.split(r"[\r\n]", text, maxsplit=1)
        if not (first.rstrip().endswith(("}", "]")) and rest):
            raise SegueError(f"{name}: {error}") from None
        yield from read_json_lines(io.BufferedReader(io.BytesIO(data)), name, options)
        return
    if isinstance(value, dict):
        value = _records_in(value, options)
    if isinstance(value, list) and (not value or any(isinstance(v, dict) for v in value)):
        yield from read_objects(value, name, options)
    elif isinstance(value, list) and all(isinstance(v, list) and v for v in value):
        rows = enumerate((filled_cells(enumerate(cells)) for cells in value), start=1)
        yield from read_rows((Row(f"{name}:{n}", cells, 0) for n, cells in rows), name, options)
    else:
        raise SegueError(
            f'{name}: expected records, as in [{{"text": "..."}}] or {{"sentences": ["..."]}}'
        )


def _records_in(fields: dict[str, Any], options: ReadOptions) -> list[Any]:
    """An object is a record, a table in one of pandas' orientations, or a wrapper for an array."""
    values = list(fields.values())
    if _is_record(fields, options):
        return [fields]
    if _all(list, [fields.get("columns"), fields.get("data")]) and _all(list, fields["data"]):
        columns = list(map(str, fields["columns"]))
        return [dict(zip(columns, cells, strict=False)) for cells in fields["data"]]
    if _all(dict, values):
        return _keyed(_transposed(fields) if _is_by_column(fields, options) else fields)
    arrays = [value for value in values if isinstance(value, list) and _all(dict, value[:1])]
    if len(arrays) == 1 and not _content(fields, options):
        return arrays[0]
    if _is_columns_of_lists(fields):
        return [dict(zip(fields, cells, strict=True)) for cells in zip(*values, strict=True)]
    return [fields]


def _is_record(fields: dict[str, Any], options: ReadOptions) -> bool:
    name, content = _content(fields, options) or ("", None)
    if isinstance(content, list) and _all(str, content) and name != "sentences":
        # Strings under a chosen key are sentences, unless each has an id beside it.
        is_column = _is_columns_of_lists(fields) and find_field(fields, "id") is not None
        return bool(options.text_field) and not is_column
    is_nested = isinstance(content, dict) or (isinstance(content, list) and _all(list, content[:1]))
    return content is not None and (is_chat(content) or not is_nested)


def _content(fields: dict[str, Any], options: ReadOptions) -> tuple[str, Any] | None:
    try:
        return find_content(fields, options.text_field)
    except SegueError:
        return None


def _is_columns_of_lists(fields: dict[str, Any]) -> bool:
    return _all(list, list(fields.values())) and len(set(map(len, fields.values()))) == 1


def _is_by_column(table: dict[str, dict[str, Any]], options: ReadOptions) -> bool:
    first = next(iter(table.values()))
    if _content(first, options) or all(map(str.isdecimal, table)):
        return False
    if _content(table, options) or all(map(str.isdecimal, first)):
        return True
    # A column holds values of one kind, and a row holds one of each.
    return len(set(map(is_prose, list(first.values())[:SAMPLE_ROWS]))) == 1


def _transposed(table: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for column, cells in table.items():
        for index, cell in cells.items():
            rows.setdefault(index, {})[column] = cell
    return rows


def _keyed(rows: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """A row with no id takes its key, unless the keys only count the rows."""
    counted = [str(number) for number in range(len(rows))]
    if rows.keys() == set(counted):  # a tool that sorts keys puts "10" before "2"
        return [rows[key] for key in counted]
    return [
        row if find_field(row, "id") is not None else row | {"id": key} for key, row in rows.items()
    ]


def _all(kind: type, values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)
