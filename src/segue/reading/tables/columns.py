"""What every table needs: the column that holds the text, and a record for each row."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from segue.core.errors import SegueError, SegueWarning
from segue.reading.chat import CHAT_KEYS, ends_in_answer, is_chat
from segue.reading.fields import first_step
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields
from segue.reading.tables.header import Cells, column_key, find_header, is_filled, is_prose
from segue.reading.values import parse_cell

SAMPLE_ROWS = 100
_LIST_COLUMNS = ("sentences", "documents", "permutations")
_TEXT_NAMES = ("content", "body", "essay", "full text", "document", "article", "summary", "story")
_TOTAL = re.compile(r"((grand |sub)?total|sum(me)?|average|mean|gesamt):?", re.IGNORECASE)
_UNIT = re.compile(r"\(.{1,20}\)|\[.{1,20}\]|[-%]")
_LIST_START = re.compile(r"""\s*[\[(]\s*(["'{]|np\.str_\(|\]$)""")


class Row(NamedTuple):
    place: str
    cells: Cells
    width: int
    """Counting empty cells. Where it is 0, as in a sheet, no cell can lie beyond the header."""


class NoTextColumn(SegueError):
    """A table that holds no prose at all, as a workbook's sheet of marks does."""


def read_rows(
    rows: Iterable[Row | BadRecord], name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    """Rows of cells, as a spreadsheet has them: perhaps below a title, perhaps with no header."""
    filled = (row for row in rows if isinstance(row, BadRecord) or row.cells)
    head = list(islice(filled, SAMPLE_ROWS))
    if not head:
        raise NoTextColumn(f"{name} is empty")
    good = [row for row in head if isinstance(row, Row)]
    at = find_header([row.cells for row in good], options.text_field)
    if at is None:
        warnings.warn(f"{name} seems to have no header row", SegueWarning, stacklevel=1)
        header = Row(name, {}, max((row.width for row in good), default=0))
    else:
        header, good = good[at], good[at + 1 :]
        head = head[head.index(header) + 1 :]
    named = _column_names(header.cells)
    sample = [_fields(row, named, header.width) for row in good]
    columns = list(dict.fromkeys(chain(named.values(), *sample)))
    options = with_text_column(columns, sample, name, options)
    text_column = first_step(options.text_field or "", columns)
    for row in chain(head, filled):
        if isinstance(row, BadRecord):
            yield row
        elif header.width and max(row.cells) >= header.width:
            yield BadRecord(
                row.place,
                f"{row.place}: the row has {row.width} cells and the header {header.width}; "
                "put a text that holds the separator in quotes",
            )
        elif row.cells != header.cells:  # files joined end to end repeat it
            fields = _fields(row, named, 0)
            if text_column in fields or not _is_about_the_table(row.cells):
                yield _record({text_column: ""} | fields, row.place, options)
            else:
                message = f"{row.place}: skipped a row of totals or units"
                warnings.warn(message, SegueWarning, stacklevel=1)


def read_objects(
    objects: Iterable[Any], name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    """Rows that name their own columns. They are counted from 1."""
    objects = iter(objects)
    head = list(islice(objects, SAMPLE_ROWS))
    if sample := [row for row in head if isinstance(row, dict)]:
        found = with_text_column(list(dict.fromkeys(chain(*sample))), sample, name, options)
        # As in JSON Lines, each row may have its own choice of these two.
        options = options if column_key(found.text_field) in ("text", "sentences") else found
    for number, fields in enumerate(chain(head, objects), start=1):
        yield read_fields(fields, f"{name}:{number}", options)


def with_text_column(
    columns: Sequence[str], sample: Sequence[Mapping[str, Any]], name: str, options: ReadOptions
) -> ReadOptions:
    """The options, with `text_field` naming a column that exists, or a path into one."""
    listed = ", ".join(map(repr, columns[:40])) or "none"
    if options.id_field:
        if not (found := _meant(options.id_field, columns)):
            raise SegueError(f"{name} has no column {options.id_field!r}; its columns are {listed}")
        options = replace(options, id_field=found[0])
    if not options.text_field:
        found = _likely_text(columns, sample)
        found += [twin for column in found[:1] if (twin := f"{column} (2)") in columns]
    elif not (found := _meant(options.text_field, columns)):
        raise NoTextColumn(f"{name} has no column {options.text_field!r}; its columns are {listed}")
    if not found:
        raise NoTextColumn(
            f"{name}: no column looks like text; name one of {listed} with --text-field"
        )
    if len(found) > 1:
        raise SegueError(
            f"{name}: the text could be in {' or '.join(map(repr, dict.fromkeys(found[:40])))}; "
            f"name one of {listed} with --text-field"
        )
    return replace(options, text_field=found[0])


def _meant(field: str, columns: Sequence[str]) -> list[str]:
    return _named(columns, field) or ([field] if first_step(field, columns) else [])


def _named(columns: Sequence[str], *names: str) -> list[str]:
    keys = set(map(column_key, names))
    return [names[0]] if names[0] in columns else [c for c in columns if column_key(c) in keys]


def _likely_text(columns: Sequence[str], sample: Sequence[Mapping[str, Any]]) -> list[str]:
    votes: Counter[str] = Counter()
    for column, cell in chain.from_iterable(row.items() for row in sample):
        if is_filled(cell) and column_key(column) not in ("source", "documents", "prompt"):
            votes[column] += 1 if is_prose(cell) else -1
    prose = [column for column in columns if votes.get(column, -1) >= 0]
    sentences = [c for c in _named(columns, "sentences") if c in prose or not prose]  # or a count
    chats = {
        column: cells
        for column in _named(columns, *CHAT_KEYS)[: len(CHAT_KEYS)]
        if (cells := [cell for row in sample if is_chat(cell := _as_list(row.get(column)))])
    }
    # A chat with no answer is the prompt for a column of answers.
    answered = [column for column, cells in chats.items() if any(map(ends_in_answer, cells))]
    others = [column for column in prose if column not in chats]
    return (
        _named(columns, "text")
        or answered
        or sentences
        or others
        or list(chats)
        or _named(columns, *_TEXT_NAMES)
    )


def _is_about_the_table(cells: Cells) -> bool:
    texts = [str(cell).strip() for cell in cells.values()]
    return bool(_TOTAL.fullmatch(texts[0])) or all(map(_UNIT.fullmatch, texts))


def _fields(row: Row, named: Mapping[int, str], width: int) -> dict[Any, Any]:
    return {
        named.get(index) or f"column {index + 1}": cell
        for index, cell in row.cells.items()
        if not width or index < width
    }


def _record(fields: dict[Any, Any], place: str, options: ReadOptions) -> Record | BadRecord:
    for column, cell in fields.items():
        is_listed = column_key(column) in _LIST_COLUMNS
        if is_listed and isinstance(cell, str) and cell.lstrip().startswith(("[", "('", '("')):
            try:
                fields[column] = parse_cell(cell)
            except SegueError as error:
                return BadRecord(place, f"{place}: {column!r} is {error}")
        elif column == options.text_field:
            fields[column] = _as_list(str(cell))
        elif column_key(column) in _LIST_COLUMNS[1:]:  # a count, or a remark
            fields[column] = None
    return read_fields(fields, place, options)


def _as_list(cell: Any) -> Any:
    """The sentences or the chat that a cell spells out, if it does. Prose may open with "[" too."""
    if not (isinstance(cell, str) and _LIST_START.match(cell)):
        return cell
    try:
        items = parse_cell(cell)
    except SegueError:
        return cell
    is_remark = cell.lstrip().startswith("(") and len(items) < 2  # ("Not again.")
    is_text = is_chat(items) or all(isinstance(item, str) for item in items)
    return items if is_text and not is_remark else cell


def _column_names(header: Cells) -> dict[int, str]:
    seen: Counter[str] = Counter()
    names = {}
    for index, cell in header.items():
        name = " ".join(str(cell).split())
        seen[name] += 1
        names[index] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names
