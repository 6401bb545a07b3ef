import csv
import gc
import pickle
import tracemalloc
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import segue
from segue.batch.isolation import BATCH_CHARACTERS, BATCH_RECORDS, in_batches, isolated
from segue.batch.rows import RowTask
from segue.core.errors import SegueError, SetupError
from segue.reading.record import BadRecord, Record
from tests import texts
from tests.batch import corpus


@given(st.lists(st.integers(0, 60_000), max_size=60), st.integers(1, 40), st.booleans())
def test_batches_keep_every_record_and_stay_bounded(sizes, repeats, growing):
    records = [Record(id=n, text="x" * size) for n, size in enumerate(sizes)] * repeats
    batches = list(in_batches(records, growing=growing))
    assert [record for batch in batches for record in batch] == records
    for batch in batches:
        assert 1 <= len(batch) <= BATCH_RECORDS
        assert sum(len(record.text) for record in batch[:-1]) < BATCH_CHARACTERS


def test_a_failure_costs_only_its_record():
    def work(records):
        if any(record.text == "odd" for record in records):
            raise SegueError("too odd")
        return [1 / len(record.text) for record in records]

    batch = [Record(1, "ab"), Record(2, "odd"), BadRecord(3, "unread"), Record(4, "")]
    assert isolated(work, batch) == [
        0.5,
        BadRecord(2, "too odd"),
        BadRecord(3, "unread"),
        BadRecord(4, "internal error: ZeroDivisionError('division by zero')"),
    ]


def test_a_setup_error_stops_the_batch():
    def work(records):
        raise SetupError("no model")

    with pytest.raises(SetupError):
        isolated(work, [Record(1, "a"), Record(2, "b")])


def test_kept_fields_never_overwrite_results():
    record = Record(1, "One. Two.", fields={"score": 5, "Topic": "sea"})
    [row] = RowTask(segue.load("fast").score_records, ("score", "topic", "absent"))([record])
    assert (row["input_score"], row["topic"], row["absent"]) == (5, "sea", None)
    assert 0 < row["score"] < 1


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_kept_field_has_one_key_whatever_became_of_its_record(cli, tmp_path, format):
    own = {"error": "e", "warnings": "w", "score": "s", "input_score": "i"}
    source = corpus.write(tmp_path / "in.jsonl", [{"text": "One. Two.", **own}])
    result = cli("score", source, "-m", "overlap", "-f", format, "--keep", ",".join(own))
    [row] = result.rows if format == "jsonl" else csv.DictReader(result.stdout.splitlines())
    kept = {"input_error": "e", "input_warnings": "w", "input_input_score": "s", "input_score": "i"}
    assert (result.exit_code, result.stderr, {key: row[key] for key in kept}) == (0, "", kept)
    [failed] = RowTask(lambda records: 1 / 0, ("score",))([Record(1, "", fields=own)])
    assert list(failed) == ["id", "error", "input_score"]


def test_a_kept_field_that_no_record_has_gets_a_warning(cli, tmp_path):
    rows = [{"text": "One. Two."}, {"text": "One. Two.", "topic": "sea"}]
    source = corpus.write(tmp_path / "in.jsonl", rows)
    result = cli("score", source, "-m", "overlap", "-f", "jsonl", "--keep", "topic,topci")
    assert result.stderr == "segue: warning: --keep topci: no record has such a field\n"
    assert (result.exit_code, [row["topic"] for row in result.rows]) == (0, [None, "sea"])


@pytest.mark.parametrize("name", ["fast", "grid", "light"])
def test_a_score_is_the_same_alone_in_a_batch_and_with_jobs(cli, tmp_path, name):
    rows = [*corpus.records(20), *({"text": " ".join(text)} for text in texts.ALL)]
    source = corpus.write(tmp_path / "in.jsonl", rows)
    one, two = (cli("score", source, "-m", name, "-f", "jsonl", "--jobs", n) for n in (1, 2))
    assert two.stdout == one.stdout
    model = segue.load(name)
    alone = [model.score(row["text"]).score for row in rows]
    assert [row["score"] for row in two.rows] == pytest.approx(alone, abs=1e-6)


@pytest.mark.parametrize("name", ["fast", "grid", "light"])
def test_a_model_pickles_as_its_configuration(name):
    model = segue.load(name)
    before = model.score(texts.BEES)
    pickled = pickle.dumps(model)
    assert len(pickled) < 500
    assert pickle.loads(pickled).score(texts.BEES) == before


def test_a_stream_of_new_words_leaves_memory_flat():
    stream = (f"The zorb{n} fell at noon. Nobody saw the zorb{n} fall." for n in range(10**9))
    scores = segue.load("fast").score_many(stream)

    def held_after(count):
        assert sum(result.score is not None for result in islice(scores, count)) == count
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(BATCH_RECORDS)
    tracemalloc.start()
    try:
        first, second = held_after(2 * BATCH_RECORDS), held_after(20 * BATCH_RECORDS)
    finally:
        tracemalloc.stop()
    assert second - first < 16 * 20 * BATCH_RECORDS  # less than the smallest object a record
