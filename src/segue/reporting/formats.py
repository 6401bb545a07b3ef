"""Rows -> JSON Lines or CSV, a row at a time."""

import csv
import json
import math
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from segue.reporting.escaping import spreadsheet_cell


def write_json_lines(rows: Iterable[dict[str, Any]], out: TextIO) -> None:
    for row in rows:
        out.write(json_text(row) + "\n")


def json_text(value: Any) -> str:
    try:
        return json.dumps(value, default=str, allow_nan=False)
    except ValueError:  # a kept column can hold NaN, which JSON lacks
        return json.dumps(_finite(value), default=str)


def write_csv(rows: Iterable[dict[str, Any]], columns: Sequence[str], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json_text(value)
    return spreadsheet_cell(value) if isinstance(value, str) else value


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
