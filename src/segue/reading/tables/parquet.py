"""Parquet, a batch of rows at a time."""

import io
from collections.abc import Iterator

from segue.extras import needing
from segue.reading.binary import read_bytes, reading_as
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import read_objects

_BATCH_ROWS = 256


def read_parquet(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    with needing("parquet", f"{name}: reading Parquet"):
        from pyarrow.parquet import ParquetFile

    is_file = isinstance(stream.raw, io.FileIO) and stream.seekable()
    with reading_as("Parquet", name):
        source = stream if is_file else io.BytesIO(read_bytes(stream, name))
        file = ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
        batches = file.iter_batches(_BATCH_ROWS, use_threads=False)
        yield from read_objects((row for b in batches for row in b.to_pylist()), name, options)
