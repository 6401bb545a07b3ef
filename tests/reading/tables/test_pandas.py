"""Tables as pandas and Arrow save them."""

import json
import sys
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.saving import ESSAY, PARAGRAPHS, csv_of, records, saved


@pytest.mark.parametrize("column", ["sentences", "text", "lines"])
@pytest.mark.parametrize("kind", [list, tuple, np.array, lambda s: np.array(s, dtype=object)])
def test_a_list_in_a_cell(column, kind):
    data = pd.DataFrame({column: [kind(sentences) for sentences in PARAGRAPHS]}).to_csv()
    assert [list(record.sentences) for record in records(data, "a.csv")] == PARAGRAPHS


@pytest.mark.parametrize("text", ['["Hello," she said.] He left.', '("Not again.")', "[1] A note."])
def test_prose_that_opens_with_a_bracket_is_no_list(text):
    assert records(csv_of([["text"], [text]]), "a.csv")[0].text == text


@pytest.mark.filterwarnings("ignore:.*no header row")
@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "values"])
@pytest.mark.parametrize("column", ["text", "essay"])
@pytest.mark.parametrize("index", [None, ["x", "y", "z"]])
def test_every_orientation_of_json(orient, column, index):
    data = pd.DataFrame({"mark": [1, 2, 3], column: ESSAY}, index).to_json(orient=orient)
    assert [record.text for record in records(data, "a.json")] == ESSAY


def test_the_index_is_the_id_unless_it_only_counts():
    named, counted = (pd.DataFrame({"text": ESSAY[:2]}, i).to_json() for i in (["x", "y"], None))
    assert [record.id for record in records(named, "a.json")] == ["x", "y"]
    assert [record.id for record in records(counted, "a.json")] == ["a.json:1", "a.json:2"]


def test_columns_as_lists_and_a_record_of_lists():
    columns = json.dumps({"id": [1, 2, 3], "text": ESSAY})
    assert [(r.id, r.text) for r in records(columns, "a.json")] == list(enumerate(ESSAY, start=1))
    (record,) = records(json.dumps({"s": ESSAY, "n": [1, 2, 3]}), "a.json", text_field="s")
    assert record.sentences == tuple(ESSAY)


def test_parquet_is_read_whatever_its_other_columns_hold(monkeypatch):
    odd = pa.array([1001], pa.timestamp("ns"))
    table = pa.table(
        {
            "text": [ESSAY[0].encode()],
            "saved": odd,
            "meta": pa.StructArray.from_arrays([odd, pa.array(["Ann"])], ["at", "by"]),
            "times": pa.array([[1001]], pa.list_(pa.time64("ns"))),
            "took": pa.array([1001], pa.duration("ns")),
            "far": pa.array([10**15], pa.timestamp("ms")),
            "zoned": pa.array([1], pa.timestamp("ms", "Nowhere/Land")),
            "picture": [b"\xff\xd8"],
        }
    )
    data = saved(lambda file: parquet.write_table(table, file))
    monkeypatch.setitem(sys.modules, "pandas", None)
    (record,) = records(data, "a.parquet")
    moment = datetime(1970, 1, 1, microsecond=1)
    assert (record.text, record.fields["saved"], record.fields["far"]) == (ESSAY[0], moment, None)
    assert record.fields["meta"] == {"at": moment, "by": "Ann"}


def test_rows_keep_their_order_when_a_tool_sorts_the_keys():
    texts = [f"It was day {number}." for number in range(12)]
    data = json.dumps(json.loads(pd.DataFrame({"text": texts}).to_json()), sort_keys=True)
    assert [record.text for record in records(data, "a.json")] == texts


def test_spaces_around_a_list():
    (record,) = records(csv_of([["sentences"], [f" {ESSAY} "]], quoting=1), "a.csv")
    assert record.sentences == tuple(ESSAY)
