import math

import numpy as np
import pytest

from segue.models.default.disorder import disorder_term, running_prose
from segue.signals.places import Joint, Place, plain_places

FITTED = {"follows": 2.0, "pair gain": 1.0, "bias": 0.0, "typical": 0.5}


def test_the_cost_grows_with_the_odds_of_a_shuffle():
    follows, gain = np.array([[-0.25] * 7, [20.0] * 7]), np.full((2, 7), -0.5)
    term = disorder_term(FITTED, [follows, gain], running_prose(plain_places(7)))
    assert term[0] == pytest.approx(0.5 - 0.6 * math.log(2))
    assert term[1] == pytest.approx(0.5)


def test_a_short_text_says_less_and_a_list_nothing():
    places = [Place(-1), Place(0), Place(1, Joint.ITEM), Place(1, Joint.ITEM)]
    follows = np.array([[-0.5, -0.5, -9, -9]])
    [term] = disorder_term(FITTED, [follows, np.zeros((1, 4))], running_prose(places))
    assert term == pytest.approx([(0.5 - 0.6 * math.log(2)) / 6] * 2 + [0, 0])
