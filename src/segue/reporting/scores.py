"""Rows of scores as CSV or Parquet, whose columns are fixed before the first row comes."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from segue.extras import needing
from segue.reporting.formats import json_text, write_csv, write_json_lines
from segue.reporting.terminal import write_scores

Row = dict[str, Any]
COLUMNS = ("id", "score", "n_sentences", "reason", "error", "signature")
_ROWS_A_GROUP = 10_000


def write_stream(rows: Iterable[Row], format: str, kept: Sequence[str], out: TextIO) -> None:
    if format == "jsonl":
        write_json_lines(rows, out)
    elif format == "csv":
        write_csv(rows, _columns(kept), out)
    else:
        write_scores(rows, out, kept)


def write_file(rows: Iterable[Row], format: str, kept: Sequence[str], file: Path) -> None:
    if format == "parquet":
        _write_parquet(rows, _columns(kept), file)
    else:
        with file.open("w", encoding="utf-8", newline="") as out:
            write_stream(rows, format, kept, out)


def parquet_library() -> Any:
    with needing("parquet", "--format parquet"):
        import pyarrow.parquet
    return pyarrow


def _columns(kept: Sequence[str]) -> list[str]:
    return [*COLUMNS, *dict.fromkeys(f"input_{k}" if k in COLUMNS else k for k in kept)]


def _write_parquet(rows: Iterable[Row], columns: list[str], file: Path) -> None:
    """Ids and kept fields are written as text, since their types may differ from row to row."""
    arrow = parquet_library()
    numbers = {"score": arrow.float64(), "n_sentences": arrow.int64()}
    schema = arrow.schema([(name, numbers.get(name, arrow.string())) for name in columns])
    rows = iter(rows)
    with arrow.parquet.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, _ROWS_A_GROUP)):
            cells = {
                name: [row.get(name) if name in numbers else _text(row.get(name)) for row in group]
                for name in columns
            }
            writer.write_table(arrow.table(cells, schema))


def _text(value: Any) -> str | None:
    if value is None:
        return None
    text = json_text(value) if isinstance(value, list | dict | bool) else str(value)
    return text.encode(errors="backslashreplace").decode()  # Parquet has no lone surrogates
