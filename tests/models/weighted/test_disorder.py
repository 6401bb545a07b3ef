import math

import numpy as np
import pytest

import segue
from segue.models.weighted.disorder import disorder_term
from tests.texts import BRIDGE

FITTED = {"follows": 2.0, "pair gain": 1.0, "bias": 0.0, "typical": 0.5}


def test_the_cost_grows_with_the_odds_of_a_shuffle():
    signs = {"follows": np.array([[-0.25] * 7, [20.0] * 7]), "pair gain": np.full((2, 7), -0.5)}
    term = disorder_term(FITTED, signs, np.ones(7))
    assert term[0] == pytest.approx(0.5 - 0.6 * math.log(2))
    assert term[1] == pytest.approx(0.5)


def test_a_short_text_says_less():
    signs = {"follows": np.array([[-0.5, -0.5, -9, -9]]), "pair gain": np.zeros((1, 4))}
    [term] = disorder_term(FITTED, signs, np.array([1.0, 1, 0, 0]))
    assert term == pytest.approx([(0.5 - 0.6 * math.log(2)) / 6] * 2 + [0, 0])


def test_a_list_is_never_charged():
    terms = segue.explain("{} {}\n\n- {}\n- {}\n".format(*BRIDGE)).terms
    assert [term.sentence for term in terms if term.name == "disorder"] == [0, 1]
