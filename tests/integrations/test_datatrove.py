import pytest
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter

import segue
from segue.integrations.datatrove import CoherenceFilter
from tests import texts
from tests.batch import corpus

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
