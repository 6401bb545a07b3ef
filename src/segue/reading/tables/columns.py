"""What every table needs: its header, the column that holds the text, and a record for each row."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from segue.core.errors import SegueError, SegueWarning
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields
from segue.reading.values import parse_json

SAMPLE_ROWS = 100
_LIST_COLUMNS = ("sentences", "documents", "permutations")
_TEXT_NAMES = ("content", "body", "essay", "full text", "document", "article", "summary", "story")


class Row(NamedTuple):
    place: str
    cells: Sequence[Any]


class NoTextColumn(SegueError):
    """A table that holds no prose at all, as a workbook's sheet of marks does."""


def read_rows(
    rows: Iterable[Row | BadRecord], name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    """Rows of cells, as a spreadsheet has them: perhaps below a title, perhaps with no header."""
    filled = (row for row in rows if isinstance(row, BadRecord) or _filled(row.cells))
    head = list(islice(filled, SAMPLE_ROWS))
    if not head:
        raise NoTextColumn(f"{name} is empty")
    cells = [row.cells if isinstance(row, Row) else () for row in head]
    at = find_header(cells, options)
    if at is None:
        warnings.warn(f"{name} seems to have no header row", SegueWarning, stacklevel=1)
        header: Sequence[Any] = [None] * max(map(len, cells))
    else:
        header, head = cells[at], head[at + 1 :]
    columns = _column_names(header)
    sample = [dict(zip(columns, r.cells, strict=False)) for r in head if isinstance(r, Row)]
    options = with_text_column(columns, sample, name, options)
    for row in chain(head, filled):
        if isinstance(row, BadRecord):
            yield row
        elif list(row.cells) != list(header):  # files joined end to end repeat it
            yield _record(row, columns, options)


def read_objects(
    objects: Iterable[Any], name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    """Rows that name their own columns. They are counted from 1."""
    objects = iter(objects)
    head = list(islice(objects, SAMPLE_ROWS))
    if sample := [row for row in head if isinstance(row, dict)]:
        columns = list(dict.fromkeys(column for row in sample for column in row))
        found = with_text_column(columns, sample, name, options)
        # As in JSON Lines, each row may have its own choice of these two.
        options = options if _key(found.text_field) in ("text", "sentences") else found
    for number, fields in enumerate(chain(head, objects), start=1):
        yield read_fields(fields, f"{name}:{number}", options)


def find_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int | None:
    """The row that names the text's column, or else the fullest row above the prose."""
    prose = [index for index, row in enumerate(rows) if any(map(_is_prose, row))]
    widths = Counter(_filled(rows[index]) for index in prose or range(len(rows)))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    if (named := _row_naming_the_text(rows, width, options)) is not None:
        return named
    # A form's export has questions for names, but they are shorter than the answers.
    passages = [index for index in prose if any(_stops(cell) > 1 for cell in rows[index])]
    if width > 1 and 2 * len(passages) >= len(prose):
        prose = passages
    first = next((index for index in prose if _filled(rows[index]) >= width), len(rows))
    above = [index for index in range(first) if rows[index]]
    if not above:
        return None
    if width == 1 and prose:
        return above[-1]
    widest = max(above, key=lambda index: _filled(rows[index]))
    return widest if _filled(rows[widest]) > 1 or not prose else None


def _row_naming_the_text(
    rows: Sequence[Sequence[Any]], width: int, options: ReadOptions
) -> int | None:
    """The word can also be a title, or a value, as in a column of types."""
    wanted = {_key(options.text_field)} if options.text_field else {"text", "sentences"}
    named = [index for index, row in enumerate(rows) if wanted & set(map(_key, row))]
    full = [index for index in named if _filled(rows[index]) >= width] or named
    if not full:
        return None
    is_first = not any(_filled(row) >= _filled(rows[full[0]]) for row in rows[: full[0]])
    is_value = any(rows[index] != rows[full[0]] for index in full) or any(
        _is_prose(cell) and _key(cell) not in wanted for cell in rows[full[0]]
    )
    return full[0] if is_first or not is_value else None


def with_text_column(
    columns: Sequence[str], sample: Sequence[Mapping[str, Any]], name: str, options: ReadOptions
) -> ReadOptions:
    """The options, with `text_field` naming a column that exists."""
    listed = ", ".join(map(repr, columns[:40])) or "none"

    def named(*names: str) -> list[str]:
        exact = [column for column in columns if column == names[0]]
        return exact or [column for column in columns if _key(column) in map(_key, names)]

    def holds_prose(column: str) -> bool:
        cells = [row[column] for row in sample if _filled([row.get(column)])]
        return bool(cells) and 2 * sum(map(_is_prose, cells)) >= len(cells)

    if options.id_field and not named(options.id_field):
        raise SegueError(f"{name} has no column {options.id_field!r}; its columns are {listed}")
    if options.text_field:
        found = named(options.text_field)
        if not found:
            message = f"{name} has no column {options.text_field!r}; its columns are {listed}"
            raise NoTextColumn(message)
    else:
        prose = [c for c in columns if holds_prose(c) and _key(c) not in ("source", "documents")]
        sentences = [c for c in named("sentences") if c in prose or not prose]  # or it is a count
        found = named("text") or sentences or prose or named(*_TEXT_NAMES)
    if len(found) == 1:
        twin = f"{found[0]} (2)"
        if twin not in columns or options.text_field:
            return replace(options, text_field=found[0])
        found.append(twin)
    if not found:
        raise NoTextColumn(
            f"{name}: no column looks like text; name one of {listed} with --text-field"
        )
    raise SegueError(
        f"{name}: the text could be in {' or '.join(map(repr, found))}; "
        f"name one of {listed} with --text-field"
    )


def _record(row: Row, columns: list[str], options: ReadOptions) -> Record | BadRecord:
    place, cells = row
    if _filled(cells[len(columns) :]):
        return BadRecord(
            place,
            f"{place}: the row has {len(cells)} cells and the header {len(columns)}; "
            "put a text that holds the separator in quotes",
        )
    fields = {
        column: cell if _filled([cell]) else None
        for column, cell in zip_longest(columns, cells[: len(columns)])
    }
    for column, cell in fields.items():
        if _key(column) in _LIST_COLUMNS and isinstance(cell, str) and cell.startswith("["):
            try:
                fields[column] = parse_json(cell)
            except SegueError as error:
                return BadRecord(place, f"{place}: {column!r} is {error}")
        elif column == options.text_field:
            fields[column] = "" if cell is None else str(cell)
        elif _key(column) in _LIST_COLUMNS[1:]:  # a count, or a remark
            fields[column] = None
    return read_fields(fields, place, options)


def _column_names(header: Sequence[Any]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(str(cell).split()) if _filled([cell]) else f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _key(name: object) -> str:
    return " ".join(str(name)[:100].replace("_", " ").lower().split())


def _filled(cells: Iterable[Any]) -> int:
    return sum(
        cell is not None and not (isinstance(cell, str) and not cell.strip()) for cell in cells
    )


def _is_prose(cell: object) -> bool:
    if isinstance(cell, list):
        return any(isinstance(item, str) and _is_prose(item) for item in cell[:5])
    words = len(cell[:400].split()) if isinstance(cell, str) else 0
    return words >= 15 or _stops(cell) > (words < 4)


def _stops(cell: object) -> int:
    """About how many sentences end in a cell's first lines. "Dr. Lee" has none."""
    words = cell[:400].split()[1:] if isinstance(cell, str) else []
    return sum(word.rstrip("\"')\u201d\u2019").endswith((".", "!", "?")) for word in words)
