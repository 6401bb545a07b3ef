"""Rows of scores as CSV or Parquet, whose columns are fixed before the first row comes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, BinaryIO, TextIO

from segue.batch.rows import DETECTED_LANGUAGE, Row
from segue.core.json_text import json_text
from segue.extras import needing
from segue.reporting.formats import write_csv, write_json_lines
from segue.reporting.terminal import write_scores

COLUMNS = ("id", "score", "n_sentences", "reason", "error", "signature", "aspects", "language")
_ROWS_A_GROUP = 10_000


def write_rows(rows: Iterable[Row], format: str, kept: Sequence[str], out: TextIO) -> None:
    """`kept` are the keys that hold fields of the input."""
    if format == "jsonl":
        write_json_lines(rows, out)
    elif format == "csv":
        write_csv(rows, columns_with(kept), out)
    elif format == "parquet":
        write_parquet(
            rows, columns_with(kept), {"score": "float64", "n_sentences": "int64"}, out.buffer
        )
    else:
        write_scores(rows, out, kept)


def columns_with(kept: Sequence[str]) -> list[str]:
    own = (DETECTED_LANGUAGE if name == "language" and name in kept else name for name in COLUMNS)
    return [*own, *kept]


def parquet_library() -> Any:
    with needing("parquet", "--format parquet"):
        import pyarrow.parquet
    return pyarrow


def write_parquet(
    rows: Iterable[Row], columns: Sequence[str], numbers: Mapping[str, str], file: BinaryIO
) -> None:
    """`numbers` gives some columns a type. The rest are text: an id's type may differ by row."""
    arrow = parquet_library()
    schema = arrow.schema([(name, numbers.get(name, "string")) for name in columns])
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
