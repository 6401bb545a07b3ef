"""The light model's judgement of one document: weighted signals, and what they say in words."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.assessment import Assessment, Budget
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables
from segue.core.results import Move, Term
from segue.models.calibration import Calibration
from segue.models.light.evidence import Columns, Evidence
from segue.models.light.order_odds import AS_FINE_TUNED, order_signals, order_tables
from segue.models.light.reasons import Reasons
from segue.models.light.signals import SIGNALS, Arrangement
from segue.models.link_scale import scaled_links
from segue.progress import steps
from segue.signals.overlap import recycled_shares

_PLACES_AT_ONCE = 60_000
_EVEN_LENGTH = 8
_NEVER_EXCUSED = ("repetition", "paragraphs")
_FAULT_SIGNALS = {
    "repetition": [name for name, signal in SIGNALS.items() if signal.group == "repetition"],
    "topic": ["unrelated", "out of place", "stranger"],
}


@dataclass(frozen=True)
class Mixture:
    """All that is fitted on top of the encoder. Weights go by name, so signals can be added."""

    weights: Mapping[str, float] = field(default_factory=dict)
    order_weights: Mapping[str, float] = field(default_factory=AS_FINE_TUNED.copy)
    link_weights: Mapping[str, float] = field(default_factory=dict)
    """The weights that links are judged by, where they are not `weights`."""
    link_slope: float = 1.0
    typical_link: float = 0.0
    """The median of sound prose's links, each as the sum of its terms."""
    least_move_gain: float = 0.0
    """What a move must add to the sum of the terms, in a text of eight, to be suggested."""


def handicap(move: Move) -> float:
    """How much more a move must gain, as a share, than one sentence moved far. Chance gains in
    sound prose come mostly from moving blocks and from swapping neighbours."""
    return 0.7 * (move.length > 1) + 0.25 * max(0, 3 - abs(move.to - move.sentence))


class LightAssessment(Assessment):
    """The total is the weighted signals' mean over the sentences."""

    tables_are_odds = True
    budget = Budget(orders=0)

    def __init__(self, evidence: Evidence, mixture: Mixture, calibration: Calibration) -> None:
        super().__init__(evidence.document)
        self.evidence, self.mixture, self.calibration = evidence, mixture, calibration

    def signals(self, arrangement: Arrangement) -> Columns:
        """Adds the two signals that damage to a text cannot teach. A paragraph break makes up part
        of what a link falls short of the typical one, and recycling is the same in any order."""
        signals = arrangement.signals()
        shortfall = self.mixture.typical_link - self._link_sums(signals, _NEVER_EXCUSED)
        return signals | {
            "new paragraph": arrangement.breaks() * np.maximum(shortfall, 0),
            "recycled phrases": self._recycled[arrangement.orders],
        }

    def totals(self, orders: Ints) -> Floats:
        step = max(1, _PLACES_AT_ONCE // orders.shape[1])
        chunks = (
            Arrangement(self.evidence, orders[at : at + step]) for at in range(0, len(orders), step)
        )
        return np.concatenate(
            [
                np.sum(list(self._weighted(self.signals(c)).values()), axis=0).mean(axis=1)
                for c in steps(chunks)
            ]
        )

    def scaled(self, totals: Floats) -> Floats:
        return self.calibration.scores(totals, len(self.document))

    def tables(self, effort: float = 0) -> Tables:
        return order_tables(order_signals(self.evidence), self.mixture.order_weights)

    def terms(self) -> list[Term]:
        n, weighted = len(self.document), self._weighted(self.written_signals)
        return [
            Term(place, name, float(values[0, place]) / n, self.words_for(name, place))
            for place in range(n)
            for name, values in weighted.items()
            if values[0, place]
        ]

    def words_for(self, signal: str, place: int) -> str:
        return self._reasons.of(signal, place)

    def link_values(self) -> Floats:
        return self._link_sums(self.written_signals)[0, 1:]

    def link_scores(self) -> Floats:
        return scaled_links(self.link_values(), self.mixture.typical_link, self.mixture.link_slope)

    @property
    def pair_evidence(self) -> Evidence:
        return self.evidence

    def costliest_aspect(self) -> str:
        weighted = self._weighted(self.written_signals)
        costs = {
            aspect: -sum(weighted[name].mean() for name in names if name in weighted)
            for aspect, names in _FAULT_SIGNALS.items()
        }
        shortfall = self.mixture.typical_link - self.link_values().mean()
        worst = max(costs, key=costs.__getitem__)
        return worst if costs[worst] > max(shortfall, 0) / 2 else "flow"

    def move_strength(self, move: Move, total_gain: float) -> float:
        """A longer text offers more moves, and so more that gain by chance."""
        n = len(self.document)
        by_chance = 1 + 0.25 * np.log(max(1, n / _EVEN_LENGTH))
        return float(total_gain * n - self.mixture.least_move_gain * (by_chance + handicap(move)))

    def _link_sums(self, signals: Columns, left_out: Collection[str] = ()) -> Floats:
        weights = self.mixture.link_weights or self.mixture.weights
        names = [n for n in weights if SIGNALS[n].of_link and SIGNALS[n].group not in left_out]
        return sum(
            (weights[name] * signals[name] for name in names), np.zeros_like(signals["link"])
        )

    def _weighted(self, signals: Columns) -> Columns:
        return {name: weight * signals[name] for name, weight in self.mixture.weights.items()}

    @cached_property
    def _recycled(self) -> Floats:
        return np.sqrt(recycled_shares(self.evidence.reading.encoded.pieces))

    @cached_property
    def _arrangement(self) -> Arrangement:
        return Arrangement(self.evidence, self.written)

    @cached_property
    def written_signals(self) -> Columns:
        return self.signals(self._arrangement)

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self._arrangement)
