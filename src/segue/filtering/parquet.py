"""Parquet. Kept rows keep their file's schema, metadata and compression."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any

from segue.core.errors import SegueError
from segue.extras import needing
from segue.filtering.picking import picked
from segue.filtering.verdicts import REASON_KEY, SCORE_KEY, Verdict
from segue.reading.binary import reading_as
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.parquet import batches_of, read_parquet

_GROUP_BYTES = 32_000_000


def check(path: str) -> None:
    with needing("parquet", f"{path}: reading Parquet"):
        import pyarrow.parquet  # noqa: F401


def count(path: str, most: int) -> int:
    return min(_opened(path).metadata.num_rows, most)


def records(
    path: str, numbers: Iterable[int], options: ReadOptions
) -> Iterator[tuple[int, Record | BadRecord]]:
    with Path(path).open("rb") as stream:
        yield from picked(enumerate(read_parquet(stream, path, options), start=1), numbers)


def split(path: str, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None) -> None:
    import pyarrow

    try:
        source = _opened(path)
    except SegueError:  # it has been reported, and has no schema to give an empty file
        return
    schema, verdicts = source.schema_arrow, iter(verdicts)
    groups = source.metadata
    codec = groups.row_group(0).column(0).compression if groups.num_row_groups else "SNAPPY"
    own = [field for field in schema if field.name not in (SCORE_KEY, REASON_KEY)]
    wider = pyarrow.schema([*own, (SCORE_KEY, pyarrow.float64()), (REASON_KEY, pyarrow.string())])
    with ExitStack() as stack:
        kept_rows = stack.enter_context(closing(_Writer(kept, schema, codec)))
        dropped_rows = dropped and stack.enter_context(closing(_Writer(dropped, wider, codec)))
        batches = batches_of(source)
        for first in verdicts:  # they lead, so that reading ends before any damage
            batch = next(batches)
            judged = [first, *islice(verdicts, len(batch) - 1)]
            batch = batch.slice(0, len(judged))
            kept_rows.add(batch.filter([verdict.is_kept for verdict in judged]))
            if dropped_rows:
                rest = batch.filter([not verdict.is_kept for verdict in judged])
                added = [verdict.added_fields for verdict in judged if not verdict.is_kept]
                columns = [rest[field.name] for field in own]
                columns += [[fields[key] for fields in added] for key in (SCORE_KEY, REASON_KEY)]
                dropped_rows.add(pyarrow.record_batch(columns, schema=wider))


class _Writer:
    """Gathers small batches into row groups of a useful size."""

    def __init__(self, file: Path, schema: Any, codec: str) -> None:
        from pyarrow.parquet import ParquetWriter

        self._writer = ParquetWriter(
            file, schema, compression=codec.replace("UNCOMPRESSED", "NONE")
        )
        self._held: list[Any] = []
        self._bytes = 0

    def add(self, batch: Any) -> None:
        if len(batch):
            self._held.append(batch)
            self._bytes += batch.nbytes
        if self._bytes >= _GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        with self._writer:
            self._flush()

    def _flush(self) -> None:
        from pyarrow import Table

        if self._held:
            self._writer.write_table(Table.from_batches(self._held))
        self._held, self._bytes = [], 0


def _opened(path: str) -> Any:
    from pyarrow.parquet import ParquetFile

    with reading_as("Parquet", path):
        return ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
