"""Parquet. Kept rows keep their file's schema, metadata and compression."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from segue.core.errors import SegueError
from segue.filtering.formats.picking import picked
from segue.filtering.formats.shard import Shard
from segue.filtering.verdicts import REASON_KEY, SCORE_KEY, Verdict
from segue.reading.binary import reading_as
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.parquet import batches_of, parquet_file, read_parquet

_GROUP_BYTES = 32_000_000
_ARROW_SCHEMA = b"ARROW:schema"


def count(shard: Shard, most: int) -> int:
    with reading_as("Parquet", shard.path):
        return min(parquet_file(shard.path).metadata.num_rows, most)


def records(
    shard: Shard, numbers: Iterable[int], options: ReadOptions
) -> Iterator[tuple[int, Record | BadRecord]]:
    _opened_exactly(shard.path)  # what cannot be copied is not scored
    with shard.opened() as stream:
        yield from picked(enumerate(read_parquet(stream, shard.path, options), start=1), numbers)


def split(shard: Shard, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None) -> None:
    import pyarrow

    try:
        source = _opened_exactly(shard.path)
    except SegueError:  # it has been reported, and has no schema to give an empty file
        return
    schema, verdicts = source.schema_arrow, iter(verdicts)
    own = [at for at, name in enumerate(schema.names) if name not in (SCORE_KEY, REASON_KEY)]
    added = [(SCORE_KEY, pyarrow.float64()), (REASON_KEY, pyarrow.string())]
    wider = pyarrow.schema([*map(schema.field, own), *added])
    with ExitStack() as stack:
        kept_rows = stack.enter_context(closing(_Writer(kept, schema, source)))
        dropped_rows = dropped and stack.enter_context(closing(_Writer(dropped, wider, source)))
        batches = batches_of(source)
        for first in verdicts:  # they lead, so that reading ends before any damage
            batch = next(batches)
            judged = [first, *islice(verdicts, len(batch) - 1)]
            kept_rows.add(_rows(batch, [verdict.is_kept for verdict in judged]))
            if dropped_rows:
                rest = _rows(batch, [not verdict.is_kept for verdict in judged])
                fields = [verdict.added_fields for verdict in judged if not verdict.is_kept]
                columns = [pyarrow.array([each[key] for each in fields], t) for key, t in added]
                dropped_rows.add(pyarrow.table([*rest.select(own), *columns], schema=wider))


def _rows(batch: Any, chosen: Sequence[bool]) -> Any:
    """By slices, since Arrow's `filter` does not know every type."""
    from pyarrow import Table

    runs = (list(run) for is_in, run in groupby(range(len(chosen)), chosen.__getitem__) if is_in)
    slices = [batch.slice(run[0], len(run)) for run in runs]
    return Table.from_batches(slices, batch.schema).combine_chunks()


class _Writer:
    """Gathers small tables into row groups of a useful size, stored as the source's are."""

    def __init__(self, file: Path, schema: Any, source: Any) -> None:
        import pyarrow.parquet

        groups, metadata = source.metadata, source.metadata.metadata or {}
        codec = groups.row_group(0).column(0).compression if groups.num_row_groups else "SNAPPY"
        stored = {(column.logical_type.type, column.physical_type) for column in source.schema}
        fields = [_without_views(own) if "_view" in str(own.type) else own for own in schema]
        self._changed = [(at, own) for at, own in enumerate(fields) if own != schema.field(at)]
        self._writer = pyarrow.parquet.ParquetWriter(
            file,
            pyarrow.schema(fields),
            compression=codec.replace("UNCOMPRESSED", "NONE"),
            # It holds for every timestamp of a file or for none, and drops their time zones.
            use_deprecated_int96_timestamps=("NONE", "INT96") in stored
            and ("TIMESTAMP", "INT64") not in stored,
            store_decimal_as_integer=bool(stored & {("DECIMAL", "INT32"), ("DECIMAL", "INT64")}),
            store_schema=False,
        )
        if _ARROW_SCHEMA in metadata:  # it gives Arrow's readers the views back
            metadata[_ARROW_SCHEMA] = b64encode(schema.serialize())
        self._writer.add_key_value_metadata(metadata)
        self._held: list[Any] = []
        self._bytes = 0

    def add(self, table: Any) -> None:
        if len(table):
            for at, field in self._changed:
                table = table.set_column(at, field, table[at].cast(field.type))
            self._held.append(table)
            self._bytes += table.get_total_buffer_size()
        if self._bytes >= _GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        with self._writer:
            self._flush()

    def _flush(self) -> None:
        from pyarrow import concat_tables

        if self._held:
            self._writer.write_table(concat_tables(self._held))
        self._held, self._bytes = [], 0


def _without_views(field: Any) -> Any:
    """Parquet stores them as plain strings anyway, and Arrow fails to write some nested ones."""
    import pyarrow
    from pyarrow import types

    kind = field.type
    if types.is_struct(kind):
        kind = pyarrow.struct(map(_without_views, kind))
    elif types.is_map(kind):
        kind = pyarrow.map_(*map(_without_views, (kind.key_field, kind.item_field)))
    elif types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        kind = pyarrow.large_list(_without_views(kind.value_field))
    elif types.is_string_view(kind) or types.is_binary_view(kind):
        kind = pyarrow.large_string() if types.is_string_view(kind) else pyarrow.large_binary()
    return field.with_type(kind)


def _opened_exactly(path: str) -> Any:
    """INT96 timestamps span more years than nanoseconds do, and are finer than microseconds."""
    with reading_as("Parquet", path):
        files = {unit: parquet_file(path, unit) for unit in ("ns", "us")}
        schema = files["ns"].schema
        columns = [column.path for column in schema if column.physical_type == "INT96"]
        exact = dict(files)
        if columns:
            for fine, wide in zip(*(_instants(f, columns) for f in files.values()), strict=True):
                if (fine // 1000 != wide).any():
                    exact.pop("ns", None)
                if (fine != wide * 1000).any():  # both overflow alike
                    exact.pop("us", None)
    if not exact:
        raise SegueError(
            f"{path} cannot be copied exactly: its INT96 timestamps have both nanoseconds and "
            "years outside 1677 to 2262"
        )
    return next(iter(exact.values()))


def _instants(file: Any, columns: list[str]) -> Iterator[Any]:
    from pyarrow import types

    def within(array: Any) -> Iterator[Any]:
        if types.is_timestamp(array.type):
            yield array.drop_null().cast("int64").to_numpy()
        elif types.is_struct(array.type):
            for child in array.flatten():
                yield from within(child)
        elif types.is_nested(array.type):
            yield from within(array.values)

    # A map's values cannot be read without its keys, so whole columns are read.
    names = [name for name in file.schema_arrow.names if any(c.startswith(name) for c in columns)]
    for batch in batches_of(file, names):
        for array in batch.columns:
            yield from within(array)
