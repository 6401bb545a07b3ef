"""CSV and TSV, with whatever separator the spreadsheet's locale chose."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import fmean

from segue.core.errors import SegueError
from segue.core.limits import MAX_DOCUMENT_CHARACTERS
from segue.reading.decoding import read_lines, without_fences
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import SAMPLE_ROWS, Row, read_rows
from segue.reading.tables.header import column_key, filled_cells, find_header, text_names

_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\0"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_INCHES = re.compile(r'\d"\s*$')
_MOST_REREAD_LINES = 1_000_000


def read_delimited(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARACTERS))
    lines = without_fences(read_lines(stream, name, options.encoding))
    head = list(islice(lines, 2 * SAMPLE_ROWS))
    if declared := _DECLARED.fullmatch(head[0] if head else ""):
        separator, head[0] = declared[1], "\n"
    else:
        separator = max(_ONE_COLUMN + _SEPARATORS, key=lambda one: _fit(head, one, options))
    yield from read_rows(_rows(chain(head, lines), separator, name), name, options)


def _fit(lines: list[str], separator: str, options: ReadOptions) -> tuple[bool, bool, float]:
    """Prose is full of commas, which mislead `csv.Sniffer`. So the header decides."""
    rows = [row for row in _rows(lines, separator, "") if isinstance(row, Row) and row.cells]
    if not rows:
        return False, False, 0
    at = find_header([row.cells for row in rows], options.text_field)
    _, top, width = rows[at or 0]
    even = fmean(row.width == width for row in rows[at or 0 :])
    if text_names(options.text_field or "text") & set(map(column_key, top.values())):
        return True, width > 1, even
    # With no header, a comma before a space is the prose's own.
    in_prose = at is None and separator in ",;" and f"{separator} " in lines[0].partition('"')[0]
    is_split = width > 1 and even >= 0.5 and not (in_prose and len(top.get(0, "").split()) > 2)
    return False, is_split, even + (at is not None)


def _rows(lines: Iterable[str], separator: str, name: str) -> Iterator[Row | BadRecord]:
    """A quote that is never closed costs its own row, and not all that follow."""
    numbered = enumerate(lines, start=1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    reread = width = 0

    def feed() -> Iterator[str]:
        while item := (again.popleft() if again else next(numbered, None)):
            taken.append(item)
            yield item[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                if len(taken) > 1 and _are_whole_rows(taken, separator, width or len(cells)):
                    raise csv.Error
                if cells:
                    width = len(cells)
                    yield _row(f"{name}:{taken[0][0]}", cells)
                taken.clear()
            return
        except csv.Error:
            (number, line), *rest = taken
            is_too_long = sum(len(text) for _, text in taken) > MAX_DOCUMENT_CHARACTERS
            taken.clear()
            again.extendleft(reversed(rest))
            if (reread := reread + len(rest)) > _MOST_REREAD_LINES:
                raise SegueError(f"{name}:{number}: too many quotes are never closed") from None
            yield _loose_row(line, separator, f"{name}:{number}", is_too_long)


def _row(place: str, cells: list[str]) -> Row:
    return Row(place, filled_cells(enumerate(cells)), len(cells))


def _are_whole_rows(lines: list[tuple[int, str]], separator: str, width: int) -> bool:
    """In a file with no quoting, the quotation marks of two rows can pass for one cell's."""
    rows = [line.split(separator) for _, line in lines if line.strip()]
    if separator not in ("\t", "|", _ONE_COLUMN) or any(len(row) != width for row in rows):
        return False
    if width == 1:
        return bool(_INCHES.search(lines[-1][1]))
    return all(any(" " in cell.strip(' "\r\n') for cell in row) for row in rows)


def _loose_row(line: str, separator: str, place: str, is_too_long: bool) -> Row | BadRecord:
    if is_too_long:
        limit = f"{MAX_DOCUMENT_CHARACTERS:,} characters"
        return BadRecord(place, f"{place}: a cell is over the limit of {limit}")
    if separator in ("\t", "|", _ONE_COLUMN):  # such files are often written with no quoting at all
        return _row(place, line.rstrip("\r\n").split(separator))
    try:
        padding = rf'(?<=")\s+(?={re.escape(separator)}|$)'
        trimmed = re.sub(padding, "", line)
        rows = csv.reader([trimmed], delimiter=separator, strict=True, skipinitialspace=True)
        return _row(place, next(rows))
    except csv.Error:
        return BadRecord(
            place, f'{place}: a quote is not closed, or one inside a cell is not doubled ("")'
        )
