"""How far an order lies from its reference 0, 1, ..., n - 1 (Feng & Hirst 2012, section 4).

Continuity and edit distance also take an alignment: it may repeat an index, differ in length from
the reference, and hold -1, which continues nothing and matches nothing.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

CONTINUITY_ALPHA = 0.01
CONTINUITY_LONGEST_RUN = 4


def tau_distance(order: Sequence[int], n: int | None = None) -> float:
    """The share of pairs that are inverted: 0 for the reference, 1 for its reverse."""
    values = np.asarray(order)
    pairs = len(values) * (len(values) - 1) // 2
    if len(values) > 500:  # counted by sorting, without the square table
        from scipy.stats import kendalltau

        return round((1 - kendalltau(values, np.arange(len(values))).statistic) / 2 * pairs) / pairs
    return int(np.triu(values[:, None] > values).sum()) / pairs if pairs else 0.0


def tau_coefficient(order: Sequence[int]) -> float:
    """Kendall's tau as Ji & Pulman use it: 1 for the reference, -1 for its reverse."""
    return 1 - 2 * tau_distance(order)


def average_continuity(order: Sequence[int], n: int | None = None) -> float:
    """Bollegala et al. 2006. The smoothing makes identical orders give 1.01."""
    n = len(order) if n is None else n
    lengths = range(2, min(CONTINUITY_LONGEST_RUN, n) + 1)
    logs = []
    for length in lengths:
        shared = {
            order[start]
            for start in range(len(order) - length + 1)
            if order[start] >= 0
            and all(order[start + step] == order[start] + step for step in range(1, length))
        }
        logs.append(math.log(len(shared) / (n - length + 1) + CONTINUITY_ALPHA))
    return math.exp(sum(logs) / len(logs)) if logs else 1 + CONTINUITY_ALPHA


def discontinuity(order: Sequence[int], n: int | None = None) -> float:
    return 1 - average_continuity(order, n)


def edit_distance(order: Sequence[int], n: int | None = None) -> float:
    """The fewest insertions, deletions and substitutions that give the reference."""
    n = len(order) if n is None else n
    return Levenshtein.distance([int(index) + 1 for index in order], range(1, n + 1))


METRICS: dict[str, Callable[[Sequence[int], int | None], float]] = {
    "tau": tau_distance,
    "continuity": discontinuity,
    "edit": edit_distance,
}
