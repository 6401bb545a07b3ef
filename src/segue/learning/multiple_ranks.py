"""Multiple-rank learning: ranked permutations -> weights, with settings by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from segue.core.arrays import TIE, Floats, Ints
from segue.learning.dissimilarity import METRICS
from segue.learning.ranker import Query, fit_ranker
from segue.learning.ranks import Ranks, assign_ranks, pair_weights
from segue.progress import track

FOLDS = 5
RANK_CHOICES: tuple[Ranks, ...] = ("standard", "raw", 3, 4, 5, 6)
COST_CHOICES = (10.0, 100.0, 1000.0, 3000.0, 10_000.0, 30_000.0, 100_000.0)
SOURCE_SHARE = 0.5
_MOST_VALIDATION_DOCUMENTS = 600
_VALIDATION_TOLERANCE = 1e-2


@dataclass(frozen=True)
class Example:
    """A document's written order (row 0) and its permutations, with their feature vectors."""

    orders: Ints
    vectors: Floats
    _distances: dict[str, Floats] = field(default_factory=dict, repr=False)

    def dissimilarities(self, metric: str) -> Floats:
        if metric not in self._distances:
            values = [METRICS[metric](order, None) for order in self.orders[1:].tolist()]
            self._distances[metric] = np.array(values, dtype=np.float64)
        return self._distances[metric]


@dataclass(frozen=True)
class Setting:
    ranks: Ranks = "standard"
    metric: str = "edit"
    cost: float = 3000.0
    source_share: float | None = SOURCE_SHARE

    def query(self, example: Example) -> Query:
        ranks = assign_ranks(example.dissimilarities(self.metric), self.ranks)
        return Query(example.vectors, ranks.max() - ranks, pair_weights(ranks, self.source_share))

    def fit(self, examples: Sequence[Example]) -> Floats:
        return fit_ranker([self.query(example) for example in examples], self.cost)


def discrimination(examples: Sequence[Example], weights: Floats) -> Floats:
    """For each example, the permutations scored strictly below the original, and all of them."""
    scores = [example.vectors @ weights for example in examples]
    return np.array([[np.sum(s[0] - s[1:] > TIE), len(s) - 1] for s in scores], dtype=np.float64)


def cross_validate(examples: Sequence[Example], setting: Setting) -> float:
    """Discrimination on held-out documents."""
    queries = [setting.query(example) for example in examples]
    folds = min(FOLDS, len(examples))
    counts, weights = np.zeros(2), None
    for fold in range(folds):
        kept = [query for index, query in enumerate(queries) if index % folds != fold]
        weights = fit_ranker(kept, setting.cost, tolerance=_VALIDATION_TOLERANCE, start=weights)
        counts += discrimination(examples[fold::folds], weights).sum(axis=0)
    return float(counts[0] / counts[1])


def choose_setting(
    examples: Sequence[Example],
    ranks: Ranks | None = None,
    metric: str | None = None,
    cost: float | None = None,
    source_share: float | None = SOURCE_SHARE,
) -> tuple[Setting, float | None]:
    """Fill in what was not given: the cost, then ranks and metric, then the cost again.

    Returns the setting and its cross-validated discrimination, if anything was left to choose.
    """
    base = Setting(source_share=source_share)
    schemes = [
        replace(base, ranks=r, metric=m)
        for r in ([ranks] if ranks else RANK_CHOICES)
        for m in ([metric] if metric else [base.metric] if r == "standard" else METRICS)
    ]
    costs = [cost] if cost else COST_CHOICES
    if len(examples) < 2 or len(schemes) == len(costs) == 1:
        return replace(schemes[0], cost=cost or base.cost), None
    sample = examples[:: -(-len(examples) // _MOST_VALIDATION_DOCUMENTS)]

    @cache
    def accuracy(setting: Setting) -> float:
        return cross_validate(sample, setting)

    def best(settings: list[Setting], description: str) -> Setting:
        return max(track(settings, description), key=accuracy)

    chosen = best([replace(schemes[0], cost=c) for c in costs], "choosing the cost")
    chosen = best([replace(s, cost=chosen.cost) for s in schemes], "choosing the ranks")
    chosen = best([replace(chosen, cost=c) for c in costs], "checking the cost")
    return chosen, accuracy(chosen)
