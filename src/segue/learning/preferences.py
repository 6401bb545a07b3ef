"""Which whole texts are better than which -> a linear ranker. It sees only feature vectors."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from segue.core.arrays import TIE, Floats, Ints
from segue.learning.multiple_ranks import FOLDS
from segue.learning.ranker import Query, fit_ranker
from segue.progress import track

COST_CHOICES = (10.0, 100.0, 1000.0, 10_000.0, 100_000.0)
USUAL_COST = 1000.0
_LARGEST_RANKING = 200  # pairs grow with the square, so a larger cluster is dealt into several


class Ranking(NamedTuple):
    """Texts, by index, that are compared with each other. A higher target is better."""

    texts: Ints
    targets: Floats

    def among(self, is_kept: Ints) -> "Ranking":
        """`is_kept` has a truth value for every text of the corpus."""
        own = np.flatnonzero(is_kept[self.texts])
        return Ranking(self.texts[own], self.targets[own])

    @property
    def n_pairs(self) -> int:
        return int(np.sum(self.targets[:, None] > self.targets))


def members_of(clusters: Sequence[Hashable]) -> list[Ints]:
    members = defaultdict(list)
    for text, cluster in enumerate(clusters):
        members[cluster].append(text)
    return [np.array(own) for own in members.values()]


def rankings_by_rating(ratings: Floats, clusters: Sequence[Hashable], seed: int) -> list[Ranking]:
    """Texts are compared within their cluster. Those rated NaN are left out."""
    rng = np.random.default_rng(abs(seed))
    rated = (own[~np.isnan(ratings[own])] for own in members_of(clusters))
    return [
        Ranking(part, ratings[part])
        for own in filter(len, rated)
        for part in np.array_split(rng.permutation(own), -(-len(own) // _LARGEST_RANKING))
    ]


def rankings_by_pair(pairs: Sequence[tuple[int, int]]) -> list[Ranking]:
    """Each pair is (better, worse)."""
    return [Ranking(np.array(pair), np.array([1.0, 0.0])) for pair in pairs]


def fit_preferences(vectors: Floats, rankings: Sequence[Ranking], cost: float) -> Floats:
    """The cost is shared out over the pairs, so that it means the same however they are grouped."""
    queries = [Query(vectors[r.texts], r.targets) for r in rankings if r.n_pairs]
    n_pairs = sum(ranking.n_pairs for ranking in rankings)
    return fit_ranker(queries, cost * len(queries) / max(1, n_pairs))


def pair_wins(scores: Floats, rankings: Sequence[Ranking]) -> Floats:
    """The pairs whose better text scores strictly higher, and all pairs."""
    wins = sum(
        np.sum((r.targets[:, None] > r.targets) & (scores[r.texts, None] - scores[r.texts] > TIE))
        for r in rankings
    )
    return np.array([wins, sum(ranking.n_pairs for ranking in rankings)], dtype=np.float64)


def choose_cost(
    vectors: Floats, rankings: Sequence[Ranking], clusters: Sequence[Hashable]
) -> tuple[float, float | None]:
    """The best cost by cross-validation, with its accuracy if there were pairs to hold out.

    Whole clusters are held out where there are enough, since their texts resemble each other.
    """
    groups = members_of(clusters)
    if len(groups) < FOLDS:
        groups = list(np.arange(len(vectors))[:, None])
        np.random.default_rng(0).shuffle(groups)
    fold_of = np.zeros(len(vectors), dtype=np.int64)
    for number, group in enumerate(groups):
        fold_of[group] = number % FOLDS
    splits = [
        [[r.among(side) for r in rankings] for side in (fold_of != fold, fold_of == fold)]
        for fold in range(FOLDS)
    ]
    splits = [split for split in splits if all(any(r.n_pairs for r in side) for side in split)]
    if not splits:
        return USUAL_COST, None
    accuracies = {}
    for cost in track(COST_CHOICES, "choosing the cost"):
        wins, pairs = np.sum(
            [
                pair_wins(vectors @ fit_preferences(vectors, kept, cost), out)
                for kept, out in splits
            ],
            axis=0,
        )
        accuracies[cost] = float(wins / pairs)
    return max(accuracies.items(), key=lambda item: item[1])
