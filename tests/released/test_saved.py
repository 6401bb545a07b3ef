"""Folders saved by earlier releases. They are never written again; a new format adds one."""

import json

import pytest

import segue
from tests.german_texts import BRUECKE
from tests.released.scoring import RECORDS, SAVED
from tests.texts import BRIDGE

SCORES = json.loads((SAVED / "scores.json").read_text())


@pytest.mark.filterwarnings("error::segue.SegueWarning")
@pytest.mark.parametrize("folder", SCORES)
def test_a_saved_model_of_each_kind_opens_whole(folder, tmp_path):
    model = segue.load(SAVED / folder)
    scores = [result.score for result in model.score_many(RECORDS)]
    tolerance = 0.01 if "context" in folder else 1e-6  # integers round otherwise on other chips
    assert scores == pytest.approx(SCORES[folder], rel=0, abs=tolerance)
    assert scores == pytest.approx(
        SCORES[folder], rel=1e3 * tolerance, abs=0
    )  # some lie very near 0
    model.save(tmp_path / "again")
    assert segue.load(tmp_path / "again").state.fingerprint() == model.state.fingerprint()


def test_the_first_releases_models_get_the_pins_that_they_could_not_record():
    folders = ("default-1", "linked-1")
    assert {row.pin for own in folders for row in segue.load(SAVED / own).scorer.pretrained} == {
        "en_core_web_sm@3.8.0",
        "de_core_news_sm@3.8.0",
        "de_core_news_md@3.8.0",
        "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "google-bert/bert-base-german-cased@0b061b4f7ce140d10dce6b6bd8a77da8ec80931b",
    }


@pytest.mark.parametrize(("folder", "score_when_saved"), [("grid-1", 0.056655)])
def test_a_saved_model_scores_as_it_did(folder, score_when_saved):
    model = segue.load(SAVED / folder)
    assert model.score(BRIDGE[::-1]).score == pytest.approx(score_when_saved, abs=1e-5)


def test_a_saved_german_model_scores_as_it_did():
    """Rounding to int8 differs a little between kinds of processor."""
    model = segue.load(SAVED / "linked-1")
    scores = [model.score(text).score for text in (BRUECKE, BRUECKE[2:], BRUECKE[::-1])]
    assert scores == pytest.approx([0.94, 0.56, 0.03], abs=0.04)
