import numpy as np
import pytest

from segue.learning.preferences import (
    USUAL_COST,
    choose_cost,
    fit_preferences,
    pair_wins,
    rankings_by_pair,
    rankings_by_rating,
)


def test_texts_are_compared_only_within_their_cluster():
    # Within each cluster the rating rises with the feature; across them it falls.
    vectors, ratings = np.array([[0.0], [1], [10], [11]]), np.array([8.0, 9, 1, 2])
    assert fit_preferences(vectors, rankings_by_rating(ratings, "aabb", 0), 100)[0] > 0
    assert fit_preferences(vectors, rankings_by_rating(ratings, "aaaa", 0), 100)[0] < 0


def test_ratings_and_the_pairs_that_they_imply_give_one_model():
    vectors, ratings = np.random.default_rng(0).normal(size=(5, 3)), np.array([1, 3, 3, np.nan, 2])
    pairs = [(1, 0), (2, 0), (4, 0), (1, 4), (2, 4)]
    expected = fit_preferences(vectors, rankings_by_pair(pairs), 1)
    assert fit_preferences(vectors, rankings_by_rating(ratings, [None] * 5, 0), 1) == pytest.approx(
        expected, abs=0.02
    )


def test_a_large_cluster_is_dealt_out_whole():
    rankings = rankings_by_rating(np.arange(1001.0), [None] * 1001, 0)
    assert sorted(np.concatenate([r.texts for r in rankings])) == list(range(1001))
    assert max(len(r.texts) for r in rankings) <= 200


def test_a_tie_is_no_win():
    rankings = rankings_by_pair([(0, 1), (1, 2), (2, 0)])
    assert pair_wins(np.array([2.0, 1, 1]), rankings).tolist() == [1, 3]


@pytest.mark.parametrize("clusters", [[None] * 40, np.arange(40) // 4])
def test_cross_validation_finds_a_signal_but_is_not_fooled_by_memory(clusters):
    ratings = np.random.default_rng(0).normal(size=40)
    rankings = rankings_by_rating(ratings, clusters, 0)
    assert choose_cost(ratings[:, None], rankings, clusters)[1] == 1
    assert choose_cost(np.eye(40), rankings, clusters)[1] == 0


def test_one_pair_leaves_nothing_to_hold_out():
    assert choose_cost(np.eye(2), rankings_by_pair([(0, 1)]), "aa") == (USUAL_COST, None)
