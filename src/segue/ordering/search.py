"""The best orders under a set of tables: exact when small, beam and local search when large."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.order_tables import Tables
from segue.ordering.beam import beam_search
from segue.ordering.local import improve

EXACT_UP_TO = 8
_BEAM_WORK = 1_000_000  # candidates looked at, over the whole search
_BEAM_WIDTHS = (4, 1000)
_IMPROVED_WORK = 60  # sentences, over all the candidates that local search starts from
_RESCORED = 200
_FORBIDDEN = -1e6


def best_orders(
    tables: Tables,
    count: int = 1,
    *,
    rescore: Callable[[Ints], Floats] | None = None,
    first: int | None = None,
    last: int | None = None,
) -> Ints:
    """Up to `count` orders, best first. Of equal ones, that with the lowest indices wins.

    `rescore` gives the whole score, where a model has terms that tables cannot hold.
    """
    n = len(tables)
    if n <= EXACT_UP_TO:
        candidates = every_order(n)
    else:
        candidates = _promising_orders(_pinned(tables, first, last), count)
    for place, pinned in ((0, first), (-1, last)):
        if pinned is not None:
            candidates = candidates[candidates[:, place] == pinned]
    if len(candidates) == 1:
        return candidates
    return best_first(candidates, (rescore or tables.totals)(candidates))[:count]


def best_first(orders: Ints, totals: Floats) -> Ints:
    return orders[np.argsort(-np.round(totals, 9), kind="stable")]


@cache
def every_order(n: int) -> Ints:
    return np.array(list(itertools.permutations(range(n))), dtype=np.int64)


def _promising_orders(tables: Tables, count: int) -> Ints:
    n = len(tables)
    width = max(count, int(np.clip(2 * _BEAM_WORK // n**2, *_BEAM_WIDTHS)))
    found = beam_search(tables, width)[: max(count, _RESCORED)]
    improved = [improve(tables, order) for order in found[: max(1, _IMPROVED_WORK // n)]]
    return np.unique(np.vstack([improved, found]), axis=0)


def _pinned(tables: Tables, first: int | None, last: int | None) -> Tables:
    """Forbid every other start or end. `before` stops a beam from placing `last` early."""
    opens, before = tables.opens.copy(), tables.before.copy()
    if first is not None:
        opens[np.arange(len(tables)) != first] = _FORBIDDEN
    if last is not None:
        before[last] = _FORBIDDEN
    return replace(tables, opens=opens, before=before)
