"""XLSX: every visible sheet that holds texts."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

from segue.core.errors import SegueError, SegueWarning
from segue.extras import needing
from segue.reading.binary import read_archive, reading_as
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import NoTextColumn, Row, read_rows

_LAST_ROW = 1_048_576


def read_xlsx(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    with needing("office", f"{name}: reading XLSX"):
        from openpyxl import load_workbook

    # Its remarks on styles and extensions have no bearing on the text.
    warnings.filterwarnings("ignore", module="openpyxl")
    with reading_as("XLSX", name):
        book = load_workbook(
            read_archive(stream, name), read_only=True, data_only=True, keep_links=False
        )
    with closing(book):
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        failed: dict[str, SegueError] = {}
        for sheet in sheets:
            place = f"{name}:{sheet.title}" if len(sheets) > 1 else name
            try:
                yield from read_rows(_rows(sheet, place), place, options)
            except SegueError as error:
                failed[place] = error
    if len(failed) == len(sheets):
        telling = sorted(failed.values(), key=lambda error: isinstance(error, NoTextColumn))
        raise telling[0] if telling else SegueError(f"{name} has no visible sheet")
    for place, cause in failed.items():
        if isinstance(cause, NoTextColumn):
            warnings.warn(f"skipped a sheet: {cause}", SegueWarning, stacklevel=1)
        else:
            yield BadRecord(place, str(cause))


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # many programs state them wrongly
    with reading_as("XLSX", name):
        for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
            if number > _LAST_ROW:
                raise ValueError("it has more rows than Excel allows")
            yield Row(f"{name}:{number}", [_plain(cell) for cell in cells])


def _plain(cell: Any) -> Any:
    if isinstance(cell, datetime):
        return (cell.date() if cell.time() == time() else cell).isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.replace("_x000D_", "\r") if isinstance(cell, str) else cell
