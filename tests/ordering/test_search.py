from dataclasses import replace
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from segue.core.order_tables import Runs, Tables
from segue.ordering.beam import beam_search
from segue.ordering.consensus import exact_marginals, sampled_marginals
from segue.ordering.local import improve, insertion_gains
from segue.ordering.search import best_orders

SEEDS = st.integers(0, 999)


def random_tables(n, seed, triples=True):
    rng = np.random.default_rng(seed)
    cube = rng.normal(size=(n, n, n))
    runs = (Runs(3, lambda windows: cube[tuple(windows.T)]),) if triples else ()
    before = rng.normal(size=(n, n)) / 2
    return Tables(*rng.normal(size=(2, n)), rng.normal(size=(n, n)), before - before.T, runs)


def plain_total(tables, order):
    triples = np.array([order[at : at + 3] for at in range(len(order) - 2)], dtype=int).reshape(
        -1, 3
    )
    return (
        tables.opens[order[0]]
        + tables.closes[order[-1]]
        + sum(tables.follows[pair] for pair in pairwise(order))
        + sum(tables.before[pair] for pair in combinations(order, 2))
        + sum(run.values(triples).sum() for run in tables.runs)
    )


@pytest.mark.parametrize("n", range(1, 9))
def test_the_search_finds_the_brute_force_optimum(n):
    tables = random_tables(n, n)
    ranked = sorted(permutations(range(n)), key=lambda order: -plain_total(tables, order))
    assert list(map(tuple, best_orders(tables, 3).tolist())) == ranked[:3]


@settings(max_examples=10)
@given(SEEDS)
def test_a_beam_that_holds_every_order_is_exact(seed):
    tables = random_tables(5, seed)
    assert beam_search(tables, 120)[0].tolist() == best_orders(tables)[0].tolist()


@given(st.integers(1, 6), st.integers(1, 6), SEEDS)
def test_insertion_gains_are_differences_of_totals(others, size, seed):
    n = others + size
    tables = random_tables(n, seed)
    block, rest = np.split(np.random.default_rng(seed).permutation(n), [size])
    totals = np.array(
        [plain_total(tables, (*rest[:at], *block, *rest[at:])) for at in range(len(rest) + 1)]
    )
    gains = insertion_gains(tables, rest, block)
    assert gains - gains[0] == pytest.approx(totals - totals[0])


def test_local_search_improves_a_poor_order():
    tables = random_tables(20, 0)
    assert (
        plain_total(tables, improve(tables, np.arange(20)).tolist())
        > plain_total(tables, range(20)) + 20
    )


def test_a_planted_order_of_a_hundred_is_found():
    planted = np.random.default_rng(1).permutation(100)
    tables = random_tables(100, 0, triples=False)
    tables = replace(tables, before=tables.before / 100)
    tables.follows[planted[:-1], planted[1:]] += 8
    tables.opens[planted[0]] += 8
    assert best_orders(tables)[0].tolist() == planted.tolist()


@pytest.mark.parametrize("n", [5, 14])
def test_the_first_and_last_can_be_fixed(n):
    orders = best_orders(random_tables(n, 3), 4, first=2, last=1)
    assert [(order[0], order[-1]) for order in orders] == [(2, 1)] * 4


@given(st.integers(2, 5), SEEDS)
def test_exact_marginals_equal_a_sum_over_every_order(n, seed):
    tables = random_tables(n, seed, triples=False)
    orders = list(permutations(range(n)))
    totals = np.array([plain_total(tables, order) for order in orders])
    before, follows = np.zeros((2, n, n))
    for order, probability in zip(orders, np.exp(totals - logsumexp(totals)), strict=True):
        for table, pairs in ((before, combinations(order, 2)), (follows, pairwise(order))):
            for pair in pairs:
                table[pair] += probability
    found = exact_marginals(tables)
    assert found.before == pytest.approx(before)
    assert found.follows == pytest.approx(follows)
    assert found.log_total == pytest.approx(logsumexp(totals))


def test_sampling_comes_close_to_the_exact_marginals():
    tables = random_tables(10, 0, triples=False)
    before, follows = sampled_marginals(tables)
    assert before == pytest.approx(exact_marginals(tables).before, abs=0.08)
    assert follows == pytest.approx(exact_marginals(tables).follows, abs=0.08)
