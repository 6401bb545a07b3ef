from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau

from segue.core.errors import SegueError
from segue.learning import dissimilarity as metric
from segue.learning import permutations
from segue.learning.multiple_ranks import Example, Setting, choose_setting, discrimination
from segue.learning.ranks import assign_ranks, pair_weights
from tests.documents import from_rows


def test_continuity_has_bollegalas_values():
    assert metric.average_continuity([4, 0, 1, 2, 3]) == pytest.approx(0.640, abs=5e-4)
    assert metric.discontinuity(range(6)) == pytest.approx(-0.01)
    assert metric.average_continuity([3, 2, 1, 0]) == pytest.approx(0.01)


def test_an_unaligned_sentence_continues_nothing_and_matches_nothing():
    assert metric.average_continuity([-1, 0, -1], 3) == pytest.approx(0.01)
    assert metric.edit_distance([-1, 1, 1, 2], 3) == 2
    assert metric.edit_distance([1, 2, 3, 0]) == 2


@given(st.sampled_from([2, 5, 30, 600]), st.integers(0, 99))
def test_tau_distance_and_coefficient_agree_with_scipy(n, seed):
    order = np.random.default_rng(seed).permutation(n).tolist()
    expected = kendalltau(order, range(n)).statistic
    assert metric.tau_coefficient(order) == pytest.approx(expected)
    assert metric.tau_distance(order) == pytest.approx((1 - expected) / 2)


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ("standard", [0, 1, 1, 1, 1, 1]),
        ("raw", [0, 3, 1, 2, 4, 2]),
        (3, [0, 2, 0, 1, 2, 1]),
        (6, [0, 4, 0, 2, 5, 2]),
    ],
)
def test_ranks(ranks, expected):
    assert assign_ranks(np.array([0.55, 0.1, 0.35, 0.7, 0.35]), ranks).tolist() == expected


def test_the_source_gets_half_of_the_weight():
    ranks = np.arange(21)
    weights = pair_weights(ranks, 0.5)
    assert weights[0] * 20 == pytest.approx(weights[1:] @ np.arange(19, -1, -1))
    assert pair_weights(ranks, None).tolist() == [1] * 21


@given(st.integers(2, 12), st.sampled_from(list(permutations.GENERATORS)), st.integers(0, 99))
def test_permutations_are_distinct_seeded_and_never_the_original(n, kind, seed):
    drawn, again = (
        permutations.draw_permutations(n, kind, 20, np.random.default_rng(seed)).tolist()
        for _ in "12"
    )
    assert drawn == again
    assert 1 <= len(drawn) == len(set(map(tuple, drawn))) <= 20
    assert all(sorted(order) == list(range(n)) != order for order in drawn)


def test_a_short_document_gives_all_it_has():
    assert len(permutations.draw_permutations(3, "uniform", 20, np.random.default_rng(0))) == 5


def test_algorithm_1_swaps_neighbours_about_sixteen_times():
    rng = np.random.default_rng(0)
    orders = [permutations.near_swaps(3000, rng) for _ in range(300)]
    moves = Counter(np.abs(np.array(orders) - np.arange(3000)).ravel().tolist())
    mean_count = np.average(np.arange(1, 51), weights=np.exp(-0.05 * np.arange(1, 51)))
    assert moves[1] / 2 / 300 == pytest.approx(mean_count, rel=0.15)
    assert moves[2] < 0.03 * moves[1]


def test_given_permutations_are_used_and_checked():
    document = from_rows(["S", "O", "X"])
    given_orders = [[2, 0, 1], [0, 1, 2]]
    assert permutations.permutations_for(document, given_orders, "auto", 20, 0).tolist() == [
        [2, 0, 1]
    ]
    with pytest.raises(SegueError, match="every index from 0 to 2"):
        permutations.permutations_for(document, [[0, 0, 1]], "auto", 20, 0)
    with pytest.raises(SegueError, match="no 'permutations'"):
        permutations.permutations_for(document, [], "given", 20, 0)


def test_learning_needs_only_vectors_and_keeps_what_it_is_told():
    rng = np.random.default_rng(0)
    examples = []
    for _ in range(10):
        orders = permutations.with_original(permutations.draw_permutations(6, "uniform", 10, rng))
        closeness = [-metric.tau_distance(order) for order in orders]
        examples.append(Example(orders, np.column_stack([closeness, rng.normal(size=11)])))
    setting, accuracy = choose_setting(examples, metric="tau", cost=1000.0)
    assert (setting.metric, setting.cost, accuracy) == ("tau", 1000.0, 1.0)
    assert discrimination(examples, Setting("raw", "tau").fit(examples))[:, 0].sum() == 100
    assert discrimination(examples, np.zeros(2))[:, 0].sum() == 0  # a tie is never a win
