"""The large model, which the tests never fetch."""

from dataclasses import replace

import segue
from segue.model import build
from segue.models.storage import read_bundled
from segue.pretrained.rows import SMOLLM, SMOLLM_360M
from tests.texts import BRIDGE


def test_it_is_the_default_on_another_row_which_no_other_model_needs(monkeypatch, tmp_path):
    monkeypatch.setenv(SMOLLM_360M.folder_variable, str(tmp_path))  # so that opening it would fail
    large, default = (segue.load(name).scorer for name in ("large", "default"))
    assert set(large.pretrained) ^ set(default.pretrained) == {SMOLLM, SMOLLM_360M}
    assert large.groups.keys() == default.groups.keys()
    assert large.state.arrays.keys() == default.state.arrays.keys()
    assert large.weights["text"].signals.keys() == default.weights["text"].signals.keys()
    assert large.groups["context"].probes.weights.shape == (3, 6 * SMOLLM_360M.architecture.width)


def test_its_weights_score_and_order_on_the_small_row():
    state = read_bundled("large")
    state.settings["groups"]["context"]["row"] = SMOLLM.pin
    model = build(replace(state, arrays=read_bundled("default").arrays), "large")
    assert model.score(BRIDGE).score > model.score(BRIDGE[::-1]).score
    assert model.order(sorted(BRIDGE[:3])).sentences == BRIDGE[:3]
    assert model.score(BRIDGE, prompt="Why does bread rise?").aspects["relevance"] < 0.15
