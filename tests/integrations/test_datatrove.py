import math

import pytest
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter, ParquetWriter
from pyarrow import parquet

import segue
from segue.integrations.datatrove import CoherenceFilter
from tests import texts
from tests.batch import corpus
from tests.world_texts import BRIDGE

GIVEN = {
    "study": " ".join(texts.STUDY),
    "jumble": " ".join(text[-2] for text in texts.ALL),
    "line": "Only one sentence is here.",
}


@pytest.mark.parametrize("keep_unscored", [False, True])
def test_a_pipeline_records_why_each_document_was_dropped(tmp_path, keep_unscored):
    (tmp_path / "in").mkdir()
    corpus.write(tmp_path / "in" / "a.jsonl", ({"id": k, "text": v} for k, v in GIVEN.items()))
    kept, dropped = (JsonlWriter(str(tmp_path / name), compression=None) for name in ("k", "d"))
    step = CoherenceFilter(0.5, keep_unscored=keep_unscored, exclusion_writer=dropped)
    pipeline = [JsonlReader(str(tmp_path / "in")), step, kept]
    LocalPipelineExecutor(pipeline, logging_dir=str(tmp_path / "logs")).run()

    kept, dropped = (
        {row["id"]: row["metadata"] for row in corpus.read(tmp_path / name / "00000.jsonl")}
        for name in ("k", "d")
    )
    model = segue.load("fast")
    assert kept["study"]["coherence"] == pytest.approx(model.score(GIVEN["study"]).score)
    assert dropped["jumble"]["coherence"] == pytest.approx(model.score(GIVEN["jumble"]).score)
    assert dropped["jumble"]["filter_reason"] == "low_coherence"
    line = (kept if keep_unscored else dropped)["line"]
    assert line["coherence_reason"] == "one sentence has no links to judge"
    assert line.get("filter_reason") == (None if keep_unscored else "no_coherence_score")


@pytest.mark.parametrize("names", [("line", "study"), ("study", "line")])
def test_parquet_takes_scored_and_unscored_documents_in_any_order(tmp_path, names):
    step = CoherenceFilter(0, keep_unscored=True)
    documents = step.run(Document(GIVEN[name], name) for name in names)
    list(ParquetWriter(str(tmp_path)).run(documents))
    [path] = tmp_path.iterdir()
    rows = {row["id"]: row["metadata"] for row in parquet.read_table(path).to_pylist()}
    expected = pytest.approx(step.model.score(GIVEN["study"]).score)
    assert rows["study"] == {"coherence": expected, "coherence_reason": "", "coherence_junk": ""}
    assert math.isnan(rows["line"]["coherence"])
    assert rows["line"]["coherence_reason"] == "one sentence has no links to judge"


def test_prose_in_another_language_is_kept_unless_other_languages_are_named():
    french, loop = Document(" ".join(BRIDGE["fr"]), "a"), Document(f"{BRIDGE['fr'][0]} " * 8, "b")
    assert CoherenceFilter().filter_batch([french, loop]) == [True, (False, "low_coherence")]
    assert loop.metadata["coherence_junk"] == "loop"
    assert CoherenceFilter(languages=["en"]).filter(french) == (False, "unwanted_language")
