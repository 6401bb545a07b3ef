"""Rows -> JSON Lines or CSV, a row at a time."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from segue.core.json_text import json_text
from segue.reporting.escaping import spreadsheet_cell


def write_json_lines(rows: Iterable[dict[str, Any]], out: TextIO) -> None:
    for row in rows:
        out.write(json_text(row) + "\n")


def write_csv(rows: Iterable[dict[str, Any]], columns: Sequence[str], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json_text(value)
    return spreadsheet_cell(value) if isinstance(value, str) else value
