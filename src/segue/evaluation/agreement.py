"""How well scores agree with people's ratings and preferences, with bootstrap intervals."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.stats import kendalltau, rankdata

from segue.core.arrays import TIE, Floats, Ints
from segue.evaluation.statistics import bootstrap_draws
from segue.learning.preferences import members_of
from segue.reading.judgements import Judgement

_LEAST_CLUSTERS = 5  # with fewer, the bootstrap draws texts
_MOST_PAIRS = 1_000_000  # of more, so many are drawn at random

Statistic = Callable[[Ints], float]
"""How often each unit (a cluster, or a text) is drawn -> the figure, or NaN if it has none."""


class Measured(NamedTuple):
    value: float
    resampled: Floats
    """Under draws that are the same for any scores, so that two models' are paired."""


class Panel:
    """People's judgements of some texts. A tie in the scores is never a win, nor is a NaN."""

    def __init__(
        self, judgements: Sequence[Judgement], preferences: Sequence[tuple[int, int]], seed: int = 0
    ) -> None:
        self._ratings = np.array([judgement.rating for judgement in judgements])
        self._is_human = np.array([judgement.is_human for judgement in judgements])
        self._clusters = members_of([judgement.cluster for judgement in judgements])
        self._seed = abs(seed)
        cluster_of = np.zeros(len(judgements), dtype=np.int64)
        for number, members in enumerate(self._clusters):
            cluster_of[members] = number
        self._by_cluster = len(self._clusters) >= _LEAST_CLUSTERS
        self._unit_of = cluster_of if self._by_cluster else np.arange(len(judgements))
        self._n_units = int(self._unit_of.max()) + 1

        every = self._rated_pairs([np.arange(len(judgements))])
        pairs: dict[str, Ints] = {
            "preferences": np.array(preferences, dtype=np.int64).reshape(-1, 2)
        }
        if len(self._clusters) > 1:
            pairs["within_clusters"] = self._rated_pairs(self._clusters)
            pairs["across_clusters"] = every[cluster_of[every[:, 0]] != cluster_of[every[:, 1]]]
        self.pairs = {name: own for name, own in (pairs | {"all_pairs": every}).items() if len(own)}
        """For each accuracy, its rows of (better, worse)."""

    def measure(self, scores: Floats) -> dict[str, Measured]:
        statistics = {name: self._accuracy(scores, pairs) for name, pairs in self.pairs.items()}
        usable = ~np.isnan(scores) & ~np.isnan(self._ratings)
        if self._by_cluster:
            statistics["spearman_within_clusters"] = self._mean_spearman(scores, usable)
        for name, correlate in _CORRELATIONS.items():
            statistics[name] = partial(self._correlation, correlate, scores, usable)
        once = np.ones(self._n_units, dtype=np.int64)
        values = {name: statistic(once) for name, statistic in statistics.items()}
        return {
            name: Measured(value, self._resampled(statistics[name]))
            for name, value in values.items()
            if not math.isnan(value)
        }

    def _resampled(self, statistic: Statistic) -> Floats:
        return np.array(list(map(statistic, bootstrap_draws(self._n_units, self._seed))))

    def _rated_pairs(self, groups: Sequence[Ints]) -> Ints:
        """Pairs with different ratings. As in both papers, two human summaries make no pair."""
        rng = np.random.default_rng(self._seed)
        groups = [own[~np.isnan(self._ratings[own])] for own in groups]
        rate = _MOST_PAIRS / max(1, sum(math.comb(len(own), 2) for own in groups))
        pairs = np.concatenate(
            [
                own[np.column_stack(np.triu_indices(len(own), 1))]
                if rate >= 1
                else rng.choice(own, (round(rate * math.comb(len(own), 2)), 2))
                for own in groups
            ]
        )
        lead = self._ratings[pairs[:, 0]] - self._ratings[pairs[:, 1]]
        pairs = np.where(lead[:, None] > 0, pairs, pairs[:, ::-1])
        return pairs[(lead != 0) & ~self._is_human[pairs].all(axis=1)]

    def _accuracy(self, scores: Floats, pairs: Ints) -> Statistic:
        def counter(values: Floats) -> Statistic:
            """A pair within a unit counts once a draw; one between units, once a pair of draws."""
            table = coo_array((values, self._unit_of[pairs].T), (self._n_units,) * 2).tocsr()
            within = table.diagonal()
            between = table - diags_array(within)
            return lambda drawn: float(drawn @ (between @ drawn + within))

        wins = counter((scores[pairs[:, 0]] - scores[pairs[:, 1]] > TIE).astype(np.float64))
        trials = counter(np.ones(len(pairs)))
        return lambda drawn: wins(drawn) / (trials(drawn) or math.nan)

    def _mean_spearman(self, scores: Floats, usable: Ints) -> Statistic:
        """A cluster whose ratings differ while its scores do not counts as 0."""
        members = [own[usable[own]] for own in self._clusters]
        counts = np.array([len(set(self._ratings[own])) > 1 for own in members])
        values = np.nan_to_num([_spearman(scores[own], self._ratings[own]) for own in members])
        return lambda drawn: float(drawn @ values / (drawn @ counts or math.nan))

    def _correlation(
        self,
        correlate: Callable[[Floats, Floats], float],
        scores: Floats,
        usable: Ints,
        drawn: Ints,
    ) -> float:
        texts = np.repeat(np.arange(len(scores)), drawn[self._unit_of] * usable)
        return correlate(scores[texts], self._ratings[texts])


def _vary(*columns: Floats) -> bool:
    return all(len(column) > 1 and np.ptp(column) > 0 for column in columns)


def _pearson(a: Floats, b: Floats) -> float:
    return float(np.corrcoef(a, b)[0, 1]) if _vary(a, b) else math.nan


def _spearman(a: Floats, b: Floats) -> float:
    return _pearson(rankdata(a), rankdata(b))


def _kendall(a: Floats, b: Floats) -> float:
    return float(kendalltau(a, b).statistic) if _vary(a, b) else math.nan


_CORRELATIONS = {"pearson": _pearson, "spearman": _spearman, "kendall": _kendall}
