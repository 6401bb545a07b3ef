"""Folders saved by earlier releases. They are never written again; a new format adds one."""

from pathlib import Path

import pytest

import segue
from tests.texts import BRIDGE


@pytest.mark.parametrize(("folder", "score_when_saved"), [("grid-1", 0.056655)])
def test_a_saved_model_scores_as_it_did(folder, score_when_saved):
    model = segue.load(Path(__file__).parent / "saved" / folder)
    assert model.score(BRIDGE[::-1]).score == pytest.approx(score_when_saved, abs=1e-5)
