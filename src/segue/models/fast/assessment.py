"""The `fast` model's view of documents: each sentence's ends, and pairs within a short reach."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from segue.core.arrays import Floats, Ints
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.order_tables import Runs, Tables, all_pairs
from segue.core.results import Term
from segue.models.calibration import Calibration
from segue.models.fast.checks import CHECKS
from segue.models.fast.network import LINK, N_HEADS, REACH, PairNetwork, band, head_of
from segue.models.link_scale import scaled_links
from segue.progress import steps

_ASPECTS = {
    "unrelated": "topic",
    "garbled": "wording",
    "fragments": "wording",
    "repetitive": "repetition",
}
_TELLING_PENALTY = 0.3
_PAIRS_AT_ONCE = 1024  # few enough to stay in the processor's cache


def pair_values(network: PairNetwork, left: Ints, right: Ints) -> Floats:
    stretches = (slice(at, at + _PAIRS_AT_ONCE) for at in range(0, len(left), _PAIRS_AT_ONCE))
    values = (network.forward(left[some], right[some]).values for some in steps(stretches))
    return np.concatenate([np.zeros((0, LINK + 1)), *values])


def mean_links(network: PairNetwork, lengths: Ints) -> Floats:
    """Each document's total as written, over its number of links. Each needs two sentences."""
    left, right = band(lengths)
    values = pair_values(network, left, right)[np.arange(len(left)), head_of(right - left)]
    owners, stops = np.repeat(np.arange(len(lengths)), lengths), np.cumsum(lengths)
    ends = network.ends[stops - lengths, 0] + network.ends[stops - 1, 1]
    return (np.bincount(owners[right], values, len(lengths)) + ends) / (lengths - 1)


class FastAssessment(Assessment):
    def __init__(
        self,
        document: Document,
        network: PairNetwork,
        start: int,
        calibration: Calibration,
        penalties: Mapping[str, float],
        link_scale: Sequence[float] | None,
    ) -> None:
        """`network` holds a whole batch, and this document from its sentence `start`.

        `penalties` are what each check for junk takes from every link.
        """
        super().__init__(document)
        self._network, self._start, self._calibration = network, start, calibration
        self._n, self._penalties = len(document), penalties
        self._penalty, self._link_scale = sum(penalties.values()), link_scale
        self._opens, self._closes = network.ends[start : start + self._n].T

    def totals(self, orders: Ints) -> Floats:
        gaps = range(1, min(REACH + 1, orders.shape[1]))

        def keys() -> Iterator[Ints]:
            return (orders[:, :-gap] * self._n + orders[:, gap:] for gap in gaps)

        totals = self._opens[orders[:, 0]] + self._closes[orders[:, -1]]
        totals -= self._penalty * (orders.shape[1] - 1)
        if self._n**2 <= orders.size * REACH:
            pairs = np.arange(self._n**2)
            places = keys()
        else:
            pairs = np.unique(np.concatenate([np.zeros(0, np.int64), *map(np.unique, keys())]))
            places = (np.searchsorted(pairs, own) for own in keys())
        values = self._values(*np.divmod(pairs, self._n))
        for head, own in zip(head_of(np.array(gaps, dtype=np.int64)), places, strict=True):
            totals = totals + values[own, head].sum(axis=1)
        return totals

    def scaled(self, totals: Floats) -> Floats:
        return self._calibration.scores(totals / (self._n - 1), self._n)

    def tables(self, effort: float = 0) -> Tables:
        """Exact while every pair is within reach; beyond it they keep only which comes first."""
        values = self._values(*all_pairs(self._n).T).reshape(self._n, self._n, -1)
        wide = values[..., N_HEADS - 1]
        # What both directions share adds the same to every order.
        before = wide if self._n <= REACH + 1 else (wide - wide.T) / 2 * REACH / self._n
        runs = tuple(
            Runs(gap + 1, partial(_by_ends, values[..., gap - 1] - before))
            for gap in range(2, N_HEADS)
        )
        opens = self._opens - self._penalty * (self._n - 1)
        return Tables(opens, self._closes, values[..., 0] - before, before, runs)

    def terms(self) -> list[Term]:
        left, right = band(np.array([self._n]))
        values = self._values(left, right)[np.arange(len(left)), head_of(right - left)]
        terms = [Term(0, "opens", float(self._opens[0]))]
        for name, penalty in self._penalties.items():
            terms.append(Term(0, name, -penalty * (self._n - 1), CHECKS[name]))
        columns = (left, right, values, self._shared(left, right))
        for i, j, value, shared in zip(*(column.tolist() for column in columns), strict=True):
            is_loose = j == i + 1 and not shared
            reason = "it shares no content word with the sentence before" if is_loose else ""
            terms.append(Term(j, "follows" if j == i + 1 else f"{j - i} back", value, reason))
        return [*terms, Term(self._n - 1, "closes", float(self._closes[-1]))]

    def costliest_aspect(self) -> str:
        check = max(self._penalties, key=self._penalties.__getitem__, default=None)
        return _ASPECTS[check] if check and self._penalties[check] > _TELLING_PENALTY else "flow"

    def link_scores(self) -> Floats:
        odds = self.link_odds()
        return scaled_links(odds, *self._link_scale) if self._link_scale else expit(odds)

    def link_odds(self) -> Floats:
        return self._values(np.arange(self._n - 1), np.arange(1, self._n))[:, LINK]

    def _values(self, left: Ints, right: Ints) -> Floats:
        return pair_values(self._network, left + self._start, right + self._start)

    def _shared(self, left: Ints, right: Ints) -> Floats:
        return self._network.surface.shared_content(left + self._start, right + self._start)


def _by_ends(table: Floats, runs: Ints) -> Floats:
    return table[runs[:, 0], runs[:, -1]]
