import numpy as np
import pytest
from scipy import stats

from segue.evaluation.agreement import Panel
from segue.evaluation.statistics import interval
from segue.reading.judgements import Judgement


@pytest.fixture(autouse=True)
def fewer_draws(monkeypatch):
    monkeypatch.setattr("segue.evaluation.statistics.BOOTSTRAP_SAMPLES", 100)


def panel(ratings, clusters, humans=(), preferences=()):
    pairs = enumerate(zip(ratings, clusters, strict=True))
    return Panel([Judgement(r, c, i in humans) for i, (r, c) in pairs], preferences)


def values(judges, scores):
    return {name: own.value for name, own in judges.measure(np.array(scores, float)).items()}


def test_accuracy_within_across_and_over_given_pairs():
    # Within: 1>0 won, 3>2 lost. Across: 2>0 won, 3>0 tied, 3>1 lost; 1 and 2 are rated alike.
    found = values(panel([1, 2, 2, 3], "aabb", preferences=[(0, 1), (2, 3)]), [0.1, 0.5, 0.3, 0.1])
    assert found["within_clusters"] == found["preferences"] == 1 / 2
    assert (found["across_clusters"], found["all_pairs"]) == (1 / 3, 2 / 5)


def test_two_human_texts_and_unrated_texts_make_no_pair():
    judges = panel([1, 2, 3, np.nan], "aaaa", humans={1, 2})
    assert {name: own.tolist() for name, own in judges.pairs.items()} == {
        "all_pairs": [[1, 0], [2, 0]]
    }


def test_a_text_without_a_score_loses_its_pairs_and_leaves_the_correlations():
    found = values(panel([1, 2, 3, 4], "aaaa"), [np.nan, 0.2, 0.3, 0.4])
    assert (found["all_pairs"], found["pearson"]) == pytest.approx((3 / 6, 1))


def test_constant_scores_win_nothing_and_have_no_correlation():
    assert values(panel([1, 2, 3], "aaa"), [0.5] * 3) == {"all_pairs": 0}


def test_correlations_are_scipys():
    rng = np.random.default_rng(0)
    ratings, scores = rng.integers(1, 6, 36), rng.random(36)
    found = values(panel(ratings, np.arange(36) // 6), scores)
    assert found["pearson"] == pytest.approx(stats.pearsonr(ratings, scores)[0])
    assert found["spearman"] == pytest.approx(stats.spearmanr(ratings, scores)[0])
    assert found["kendall"] == pytest.approx(stats.kendalltau(ratings, scores)[0])
    rows = zip(ratings.reshape(6, 6), scores.reshape(6, 6), strict=True)
    expected = np.mean([stats.spearmanr(*row)[0] for row in rows])
    assert found["spearman_within_clusters"] == pytest.approx(expected)


def test_the_bootstrap_draws_whole_clusters():
    # Three clusters wholly right and three wholly wrong: 270 pairs, but only six trials.
    ratings = np.tile(np.arange(10.0), 6)
    scores = ratings * np.repeat([1, -1], 30)
    measured = panel(ratings, np.arange(60) // 10).measure(scores)["within_clusters"]
    assert set(np.round(6 * measured.resampled, 9)) <= set(range(7))
    low, high = interval(measured.resampled)
    assert low < 0.25 and measured.value == 0.5 and high > 0.75


def test_too_many_pairs_are_sampled_without_bias(monkeypatch):
    rng = np.random.default_rng(0)
    ratings = rng.random(300)
    scores = ratings + rng.random(300)
    exact = values(panel(ratings, [None] * 300), scores)["all_pairs"]
    monkeypatch.setattr("segue.evaluation.agreement._MOST_PAIRS", 5000)
    sampled = panel(ratings, [None] * 300)
    assert len(sampled.pairs["all_pairs"]) <= 5000
    assert values(sampled, scores)["all_pairs"] == pytest.approx(exact, abs=0.02)
