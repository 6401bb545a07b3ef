"""Parquet, a batch of rows at a time."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from segue.extras import needing
from segue.reading.binary import read_bytes, reading_as
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import read_objects

_BATCH_ROWS = 256
_BATCH_BYTES = 2_000_000_000


def read_parquet(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    with needing("parquet", f"{name}: reading Parquet"):
        import pyarrow.parquet  # noqa: F401

    is_file = isinstance(stream.raw, io.FileIO) and stream.seekable()
    with reading_as("Parquet", name):
        source = stream if is_file else io.BytesIO(read_bytes(stream, name))
        yield from read_objects(_rows(parquet_file(source)), name, options)


def parquet_file(source: Any, int96_unit: str = "us") -> Any:
    """In nanoseconds, Spark's INT96 timestamps overflow before 1677 and after 2262."""
    from pyarrow.parquet import ParquetFile

    return ParquetFile(
        source,
        buffer_size=1 << 20,
        pre_buffer=False,
        coerce_int96_timestamp_unit=int96_unit,
        page_checksum_verification=True,
    )


def batches_of(file: Any, columns: list[str] | None = None) -> Iterator[Any]:
    for group in range(file.num_row_groups):
        # A value that is stored once may fill its group, and then be every row's.
        most = _BATCH_BYTES // max(1, file.metadata.row_group(group).total_byte_size)
        rows = max(1, min(most, _BATCH_ROWS))
        yield from file.iter_batches(rows, [group], columns, use_threads=False)


def _rows(file: Any) -> Iterator[dict[str, Any]]:
    for batch in batches_of(file):
        for cells in zip(*map(_values, batch.columns), strict=True):
            yield dict(zip(batch.schema.names, cells, strict=True))


def _values(column: Any) -> list[Any]:
    """A value that Python cannot hold, such as a date in the year 20,000, is null."""
    import pyarrow

    with suppress(pyarrow.ArrowException):
        is_bytes = column.type == pyarrow.binary()  # some writers do not mark their strings
        column = column.cast("string") if is_bytes else column.cast(_plain(column.type), safe=False)
    try:
        return column.to_pylist()
    except (pyarrow.ArrowException, ArithmeticError, LookupError, ValueError):
        rows = range(len(column))
        return [None] if len(rows) == 1 else [_values(column.slice(row, 1))[0] for row in rows]


def _plain(kind: Any) -> Any:
    """Nanoseconds would need pandas."""
    import pyarrow
    from pyarrow import types

    if types.is_struct(kind):
        return pyarrow.struct([(field.name, _plain(field.type)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind):
        return pyarrow.large_list(_plain(kind.value_type))
    if types.is_timestamp(kind) and kind.unit == "ns":
        return pyarrow.timestamp("us", kind.tz)
    if types.is_time64(kind):
        return pyarrow.time64("us")
    if types.is_duration(kind) and kind.unit == "ns":
        return pyarrow.duration("us")
    return kind
