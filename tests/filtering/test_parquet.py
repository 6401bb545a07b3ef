"""A kept row is equal to its source in value and type."""

from datetime import datetime
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from pyarrow import parquet

from segue.filtering.formats.parquet import split
from segue.filtering.formats.shard import Shard
from segue.filtering.verdicts import Verdict

INT64 = st.integers(-(2**63), 2**63 - 1)
DECIMALS = st.decimals(-999, 999, places=3)
LEAVES = [
    (pa.null(), st.none()),
    (pa.bool_(), st.booleans()),
    *((kind, st.integers(-128, 127)) for kind in (pa.int8(), pa.int16(), pa.int32())),
    *((kind, st.integers(0, 255)) for kind in (pa.uint8(), pa.uint16(), pa.uint32())),
    (pa.int64(), INT64),
    (pa.uint64(), st.integers(0, 2**64 - 1)),
    (pa.float32(), st.floats(width=32, allow_nan=False)),
    (pa.float64(), st.floats(allow_nan=False)),
    *((kind, DECIMALS) for kind in (pa.decimal128(9, 3), pa.decimal256(50, 3))),
    *((kind, st.text()) for kind in (pa.string(), pa.large_string(), pa.string_view())),
    *((kind, st.binary()) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())),
    (pa.binary(3), st.binary(min_size=3, max_size=3)),
    (pa.dictionary(pa.int32(), pa.string()), st.sampled_from("abc")),
    (pa.date32(), st.integers(-(10**6), 10**6)),
    *((kind, st.integers(0, 86_399)) for kind in (pa.time32("ms"), pa.time64("ns"))),
    *((pa.timestamp(unit, tz), INT64) for unit in ("ms", "us", "ns") for tz in (None, "+09:00")),
    *((pa.duration(unit), INT64) for unit in ("s", "ns")),
]


def nested(inner):
    """Each draw is a type, and a strategy for its values."""
    lists = inner.map(lambda own: (own[0], st.lists(own[1] | st.none(), max_size=2)))
    return st.one_of(
        inner.map(lambda own: (pa.list_(own[0], 2), st.lists(own[1], min_size=2, max_size=2))),
        *(lists.map(lambda own, k=k: (k(own[0]), own[1])) for k in (pa.list_, pa.large_list)),
        lists.map(lambda own: (pa.map_(pa.int8(), own[0]), own[1].map(lambda v: [*enumerate(v)]))),
        inner.map(lambda own: (pa.struct({"a": own[0]}), st.fixed_dictionaries({"a": own[1]}))),
    )


def check_copy(kind, values, fates):
    table = pa.table({"x": pa.array(values, kind), "n": range(len(values))}, metadata={"by": "us"})
    with TemporaryDirectory() as folder:
        source, kept, rest = (Path(folder, name) for name in ("in", "kept", "rest"))
        try:
            parquet.write_table(table, source, row_group_size=5)
        except pa.ArrowNotImplementedError:
            reject()
        verdicts = (Verdict(0, n, 0.5, fate, "why") for n, fate in enumerate(fates, start=1))
        split(Shard(str(source), "parquet"), verdicts, kept, rest)
        source, kept, rest = map(parquet.read_table, (source, kept, rest))
    assert kept.schema.equals(source.schema, check_metadata=True)
    for side, copy in ((True, kept), (False, rest)):
        numbers = [n for n, fate in enumerate(fates) if fate == side]
        assert (copy["n"].to_pylist(), copy["x"].type) == (numbers, source["x"].type)
        wanted = pa.array([values[n] for n in numbers], kind)
        # A dictionary's order is no part of its values, and Python cannot hold every instant.
        assert copy["x"].combine_chunks().equals(wanted) or (
            copy["x"].to_pylist() == wanted.to_pylist()
        )


@pytest.mark.parametrize("leaf", LEAVES, ids=lambda leaf: str(leaf[0]))
@settings(max_examples=10, deadline=None, derandomize=True)
@given(data=st.data())
def test_rows_of_every_type_come_back_equal(leaf, data):
    kind, values = data.draw(st.recursive(st.just(leaf), nested, max_leaves=2))
    rows = data.draw(st.lists(st.tuples(values | st.none(), st.booleans()), min_size=4, max_size=9))
    check_copy(kind, *map(list, zip(*rows, strict=True)))


@pytest.mark.parametrize("kind", [pa.list_view(pa.int8()), pa.fixed_shape_tensor(pa.int8(), [2])])
def test_rarer_lists_come_back_equal(kind):
    check_copy(kind, [[1, 2], [3, 4], [5, 6], [7, 8]], [True, False, True, True])


def test_a_column_of_string_views_can_be_filtered(run, tmp_path):
    text = pa.array(["50 Go. On.", "10 Go. On.", "60 Go. On."], pa.string_view())
    parquet.write_table(pa.table({"text": text}), tmp_path / "a.parquet")
    assert run("a.parquet").exit_code == 0
    kept = parquet.read_table(tmp_path / "kept" / "a.parquet")
    assert kept["text"].to_pylist() == ["50 Go. On.", "60 Go. On."]


def as_spark_writes(path, **columns):
    table = pa.table({"text": ["50 Go. On."], **columns})
    options = {"use_deprecated_int96_timestamps": True, "store_decimal_as_integer": True}
    with parquet.ParquetWriter(path, table.schema, store_schema=False, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({"org.apache.spark.version": "3.5"})
    return table


OLD = pa.array([datetime(1500, 1, 1, 0, 0, 0, 7)], pa.timestamp("us"))
FINE = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))


@pytest.mark.parametrize(
    ("column", "unit"),
    [(OLD, "us"), (FINE, "ns"), (pa.array([[{"at": datetime(9999, 12, 31)}]]), "us")],
)
def test_int96_timestamps_stay_the_same_instants(run, tmp_path, column, unit):
    table = as_spark_writes(tmp_path / "a.parquet", at=column, price=[Decimal("1.50")])
    assert run("a.parquet").exit_code == 0
    kept = parquet.ParquetFile(tmp_path / "kept" / "a.parquet", coerce_int96_timestamp_unit=unit)
    assert kept.read().equals(table)
    assert [column.physical_type for column in kept.schema] == ["BYTE_ARRAY", "INT96", "INT32"]
    assert kept.metadata.metadata == {b"org.apache.spark.version": b"3.5"}


def test_int96_timestamps_that_no_one_unit_holds_are_refused(run, tmp_path):
    as_spark_writes(tmp_path / "a.parquet", old=OLD, fine=FINE)
    result = run("a.parquet")
    assert (result.exit_code, "cannot be copied exactly" in result.stderr) == (2, True)
