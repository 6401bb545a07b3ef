"""XLSX: every visible sheet that holds texts.

openpyxl's own reader pads each row to its last cell, and cannot open Strict files. Its tools for
dates and cell names serve here.
"""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from typing import Any

from segue.core.errors import SegueError, SegueWarning
from segue.core.limits import MAX_WORKBOOK_ELEMENTS
from segue.extras import needing
from segue.reading.binary import reading_as
from segue.reading.ooxml import Element, Package, attribute, is_on, local_name
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import NoTextColumn, Row, read_rows
from segue.reading.tables.header import filled_cells

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def read_xlsx(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    with needing("office", f"{name}: reading XLSX"):
        import openpyxl  # noqa: F401

    with reading_as("XLSX", name):
        book = _Workbook(Package(stream, name, MAX_WORKBOOK_ELEMENTS))
    failed: dict[str, SegueError] = {}
    for part, title in book.sheets.items():
        place = f"{name}:{title}" if len(book.sheets) > 1 else name
        try:
            yield from read_rows(book.rows(part, place), place, options)
        except SegueError as error:
            failed[place] = error
    if len(failed) == len(book.sheets):
        telling = sorted(failed.values(), key=lambda error: isinstance(error, NoTextColumn))
        raise telling[0] if telling else SegueError(f"{name} has no visible sheet")
    for place, cause in failed.items():
        if isinstance(cause, NoTextColumn):
            warnings.warn(f"skipped a sheet: {cause}", SegueWarning, stacklevel=1)
        else:
            yield BadRecord(place, str(cause))


class _Workbook:
    def __init__(self, package: Package) -> None:
        from openpyxl.utils import column_index_from_string
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

        self._package, self._column, self._epoch = package, column_index_from_string, WINDOWS_EPOCH
        main = package.main_part("xl/workbook.xml")
        parts = package.relations(main, "worksheet")
        self.sheets: dict[str, str] = {}
        for child in package.children(main, "workbook"):
            if local_name(child) == "workbookPr" and is_on(child.get("date1904", "0")):
                self._epoch = MAC_EPOCH
            for sheet in child.iterchildren("{*}sheet"):
                part = parts.get(attribute(sheet, "id") or "")
                if part and sheet.get("state", "visible") == "visible":
                    self.sheets[part] = _unescaped(sheet.get("name", ""))
        strings, styles = (package.related(main, kind) for kind in ("sharedStrings", "styles"))
        self._strings = list(map(_text, package.children(strings, "sst"))) if strings else []
        self._date_styles = _date_styles(package, styles) if styles else {}

    def rows(self, part: str, name: str) -> Iterator[Row]:
        number = 0
        with reading_as("XLSX", name):
            for row in self._package.children(part, "sheetData"):
                number = int(float(row.get("r", number + 1)))
                if len(row):
                    yield Row(f"{name}:{number}", filled_cells(self._cells(row)), 0)

    def _cells(self, row: Element) -> Iterator[tuple[int, Any]]:
        column = 0
        for cell in row.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = self._column(letters) if letters else column + 1
            for content in cell.iterchildren("{*}v", "{*}is"):
                yield (
                    column - 1,
                    _text(content) if len(content) else self._value(cell, content.text),
                )

    def _value(self, cell: Element, saved: str | None) -> Any:
        kind = cell.get("t", "n")
        if not saved or kind in ("str", "e"):
            return _unescaped(saved or "")
        if kind == "s":
            return self._strings[int(saved)]
        if kind == "b":
            return is_on(saved)
        if kind == "d":
            return re.sub(r"T00:00:00(\.0+)?Z?$", "", saved)
        if (is_duration := self._date_styles.get(cell.get("s", "0"))) is not None:
            from openpyxl.utils.datetime import from_excel

            with suppress(OverflowError, ValueError):
                return _spelled(from_excel(float(saved), self._epoch, is_duration))
        if saved.isdecimal():
            return int(saved)
        return int(number) if (number := float(saved)).is_integer() else number


def _date_styles(package: Package, part: str) -> dict[str, bool]:
    """The styles that show a number as a date or time, and whether as a duration."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format

    formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    used: list[str] = []
    for child in package.children(part, "styleSheet"):
        if local_name(child) == "numFmts":
            formats |= {one.get("numFmtId"): one.get("formatCode", "")[:255] for one in child}
        elif local_name(child) == "cellXfs":
            used = [style.get("numFmtId") for style in child]
    dates = {key: is_timedelta_format(f) for key, f in formats.items() if is_date_format(f)}
    return {str(style): dates[key] for style, key in enumerate(used) if key in dates}


def _spelled(moment: object) -> str:
    if isinstance(moment, datetime):
        return (moment.date() if moment.time() == time() else moment).isoformat()
    return str(moment)


def _text(string: Element) -> str:
    """A string's runs, without the hints to its pronunciation."""
    runs = (t for t in string.iter("{*}t") if local_name(t.getparent()) != "rPh")
    return _unescaped("".join(run.text or "" for run in runs))


def _unescaped(text: str) -> str:
    """`_x000A_` is a line feed, `_x005F_` an underscore, and two escapes may make one emoji."""
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
