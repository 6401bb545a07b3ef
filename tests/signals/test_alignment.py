import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.core.order_tables import all_pairs
from segue.signals.pairs.alignment import aligned


def test_a_piece_takes_what_its_match_offers_and_little_from_a_stranger():
    # Query, key, own value and offer, each of one number.
    dog, other = np.array([[1.0, 1, 0, 2]]), np.array([[1.0, -1, 0.5, 7], [-1, -1, -3, 7]])
    sure, none = math.exp(12 - 6), math.exp(-12 - 6)
    in_dog = 0.5 + 2 * sure / (1 + sure)  # the second piece's sum is negative, and counts as 0
    in_other = 2 * 7 * none / (1 + 2 * none)
    assert aligned([dog, other], np.array([[0, 1]])).tolist() == [
        pytest.approx([math.log1p(in_dog), math.log1p(in_other)])
    ]


@given(st.lists(st.integers(1, 6), min_size=2, max_size=5), st.integers(0, 99))
def test_a_pair_does_not_depend_on_those_beside_it(lengths, seed):
    rng = np.random.default_rng(seed)
    roles = [rng.uniform(-0.5, 0.5, (length, 12)) for length in lengths]
    pairs = rng.permutation(all_pairs(len(lengths)))
    alone = np.vstack([aligned(roles, pair[None]) for pair in pairs])
    assert aligned(roles, pairs) == pytest.approx(alone, abs=1e-12)
    assert aligned(roles, pairs[:, ::-1]) == pytest.approx(np.roll(alone, 3, axis=1), abs=1e-12)
