"""Folders saved by earlier releases. They are never written again; a new format adds one."""

from pathlib import Path

import pytest

import segue
from tests.german_texts import BRUECKE
from tests.texts import BRIDGE


@pytest.mark.parametrize(("folder", "score_when_saved"), [("grid-1", 0.056655)])
def test_a_saved_model_scores_as_it_did(folder, score_when_saved):
    model = segue.load(Path(__file__).parent / "saved" / folder)
    assert model.score(BRIDGE[::-1]).score == pytest.approx(score_when_saved, abs=1e-5)


def test_a_saved_german_model_scores_as_it_did():
    """Rounding to int8 differs a little between kinds of processor."""
    model = segue.load(Path(__file__).parent / "saved" / "linked-1")
    scores = [model.score(text).score for text in (BRUECKE, BRUECKE[2:], BRUECKE[::-1])]
    assert scores == pytest.approx([0.94, 0.56, 0.03], abs=0.04)
