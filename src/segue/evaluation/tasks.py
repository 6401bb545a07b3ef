"""The tests that need no labels, each on one document whose written order is taken as right."""

from collections import defaultdict, deque
from collections.abc import Collection

import numpy as np

from segue.core.arrays import TIE, Ints
from segue.core.assessment import Assessment
from segue.core.results import Move
from segue.learning.dissimilarity import tau_coefficient, tau_distance
from segue.learning.permutations import with_original

Counts = dict[str, tuple[float, int]]
"""For each measure, its sum over one document and the number of trials. A tie is never a win."""

TASKS = ("discrimination", "adjacent", "graded", "insertion", "ordering")
_MOST_TRIALS = 30  # of a longer text's sentences, so many are tried, evenly spaced
_INSERTION_REACH = 50


def ranking_counts(assessment: Assessment, permutations: Ints, tasks: Collection[str]) -> Counts:
    n = len(assessment.document)
    totals = assessment.totals(with_original(permutations))
    written, permuted = totals[0], totals[1:]
    counts: Counts = {}
    if "discrimination" in tasks:
        counts["discrimination"] = (int(np.sum(written - permuted > TIE)), len(permuted))
    if "adjacent" in tasks:
        swaps = [Move(sentence=i, length=1, to=i + 1, gain=0).apply(n) for i in _spaced(n - 1)]
        counts["adjacent"] = (
            int(np.sum(written - assessment.totals(np.array(swaps)) > TIE)),
            len(swaps),
        )
    if "graded" in tasks:
        distances = np.array([tau_distance(order) for order in permutations.tolist()])
        closer = distances[:, None] < distances
        higher = permuted[:, None] - permuted > TIE
        counts["graded"] = (int(np.sum(closer & higher)), int(closer.sum()))
    if "insertion" in tasks:
        kept = [_is_put_back(assessment, i, written) for i in _spaced(n)]
        counts["insertion"] = (int(sum(kept)), len(kept))
    return counts


def ordering_counts(found: list[str], original: list[str]) -> Counts:
    """Copies of one sentence cannot be told apart, so they count as found in their own order."""
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for place, text in enumerate(original):
        places[text].append(place)
    order = [places[text].popleft() for text in found]
    return {"tau": (tau_coefficient(order), 1), "exact_match": (found == original, 1)}


def _is_put_back(assessment: Assessment, sentence: int, written: float) -> bool:
    """Under a budget, the true place has to reach the shortlist, and then to win it."""
    orders = np.vstack([_elsewhere(sentence, len(assessment.document)), assessment.written])
    listed, most = np.arange(len(orders)), assessment.budget.places
    if most is not None and len(orders) > most:
        listed = np.argsort(-assessment.rough_totals(orders), kind="stable")[:most]
    rivals = listed[listed != len(orders) - 1]
    if len(rivals) == len(listed):
        return False
    return not len(rivals) or bool(written - assessment.totals(orders[rivals]).max() > TIE)


def _spaced(count: int) -> list[int]:
    return np.linspace(0, count - 1, min(count, _MOST_TRIALS)).round().astype(int).tolist()


def _elsewhere(sentence: int, n: int) -> Ints:
    slots = range(max(0, sentence - _INSERTION_REACH), min(n, sentence + _INSERTION_REACH + 1))
    moves = (Move(sentence=sentence, length=1, to=to, gain=0) for to in slots if to != sentence)
    return np.array([move.apply(n) for move in moves])
