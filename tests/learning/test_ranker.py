import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from segue.core.errors import SegueError
from segue.learning import ranker
from segue.learning.ranker import Query, fit_ranker, objective


def random_queries(seed, count=12, weighted=False):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=5)
    queries = []
    for size in rng.integers(3, 9, count):
        vectors = rng.normal(size=(size, 5))
        targets = np.round(vectors @ truth + rng.normal(size=size))
        queries.append(Query(vectors, targets, rng.uniform(0.2, 2, size) if weighted else None))
    return queries


def explicit_pairs(queries):
    pairs = [
        (vectors[a] - vectors[b], 1 if weights is None else weights[a])
        for vectors, targets, weights in queries
        for a in range(len(targets))
        for b in range(len(targets))
        if targets[a] > targets[b]
    ]
    return map(np.array, zip(*pairs, strict=True))


@pytest.mark.parametrize(("cost", "weight"), [(0.1, 0.2), (100, 0.5)])
def test_one_pair_has_the_known_solution(cost, weight):
    # w^2 / 2 + cost * max(0, 1 - 2w) is least at w = min(2 * cost, 1 / 2).
    query = Query(np.array([[3.0, 7.0], [1.0, 7.0]]), np.array([1, 0]))
    assert fit_ranker([query], cost, tolerance=1e-8) == pytest.approx([weight, 0], abs=1e-4)


@given(st.integers(0, 10_000), st.booleans())
def test_the_objective_is_that_of_explicit_pairs(seed, weighted):
    queries = random_queries(seed, weighted=weighted)
    weights = np.random.default_rng(seed).normal(size=5)
    differences, costs = explicit_pairs(queries)
    loss = costs @ np.maximum(0, 1 - differences @ weights)
    assert objective(queries, weights, 3.0) == pytest.approx(weights @ weights / 2 + 3 / 12 * loss)


@pytest.mark.parametrize("cost", [0.1, 10, 300])
@pytest.mark.parametrize("weighted", [False, True])
def test_it_reaches_the_objective_of_linear_svc(cost, weighted):
    queries = random_queries(1, weighted=weighted)
    differences, costs = explicit_pairs(queries)
    signs = np.resize([1, -1], len(costs))
    peer = LinearSVC(loss="hinge", C=cost / 12, fit_intercept=False, tol=1e-7, max_iter=10**6)
    peer.fit(differences * signs[:, None], signs, sample_weight=costs)
    least = objective(queries, peer.coef_[0], cost)
    assert objective(queries, fit_ranker(queries, cost), cost) == pytest.approx(least, rel=1e-3)


def test_chunks_and_a_warm_start_leave_the_solution_alone(monkeypatch):
    queries = random_queries(2, count=30)
    whole = fit_ranker(queries, 10, tolerance=1e-8)
    monkeypatch.setattr(ranker, "_CHUNK_PAIRS", 16)
    monkeypatch.setattr(ranker, "_CACHED_ITEMS", 3)
    assert fit_ranker(queries, 10, tolerance=1e-8, start=-whole) == pytest.approx(whole, abs=1e-3)


def test_starting_from_a_sample_leaves_the_solution_alone(monkeypatch):
    queries = random_queries(3, count=40)
    whole = fit_ranker(queries, 10, tolerance=1e-8)
    monkeypatch.setattr(ranker, "_MANY_QUERIES", 5)
    assert fit_ranker(queries, 10, tolerance=1e-8) == pytest.approx(whole, abs=1e-3)


def test_what_cannot_be_learned_from_is_refused():
    with pytest.raises(SegueError, match="no query has two different ranks"):
        fit_ranker([Query(np.eye(2), np.ones(2))], 1)
    with pytest.raises(SegueError, match="NaN"):
        fit_ranker([Query(np.array([[0.0], [np.nan]]), np.arange(2))], 1)
