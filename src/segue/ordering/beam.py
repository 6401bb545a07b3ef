"""Beam search: grow many orders from the left, one sentence at a time."""

import numpy as np

from segue.core.arrays import Ints
from segue.core.order_tables import Tables
from segue.progress import steps


def beam_search(tables: Tables, width: int) -> Ints:
    """Up to `width` whole orders, best first."""
    n = len(tables)
    # Placing a sentence settles its precedence over all the rest. Counting only the margin over
    # the opposite choice changes every order's total alike, and makes prefixes comparable.
    margin = (tables.before - tables.before.T) / 2
    orders, totals = np.empty((1, 0), dtype=np.int64), np.zeros(1)
    free, ahead = np.ones((1, n), dtype=bool), margin.sum(axis=1)[None]
    for placed in steps(range(n)):
        prefix, choice = np.nonzero(free)
        gain = tables.follows[orders[prefix, -1], choice] if placed else tables.opens[choice]
        grown = totals[prefix] + gain + ahead[prefix, choice]
        if placed == n - 1:
            grown += tables.closes[choice]
        for length, values in tables.runs:
            if placed + 1 >= length:
                grown += values(np.column_stack([orders[:, 1 - length :][prefix], choice]))
        kept = np.argsort(-np.round(grown, 9), kind="stable")[:width]
        prefix, choice, totals = prefix[kept], choice[kept], grown[kept]
        orders = np.column_stack([orders[prefix], choice])
        free, ahead = free[prefix], ahead[prefix] - margin.T[choice]
        free[np.arange(len(kept)), choice] = False
    return orders
