"""A weighted model's judgement of one document."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np

from segue.core.arrays import Arrays, Columns, Floats, Ints
from segue.core.assessment import Assessment, Budget
from segue.core.evidence import Context, RuleEvidence
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables
from segue.core.results import Move, Term
from segue.models.link_scale import scaled_links
from segue.models.weighted.weights import Weights, total_of
from segue.signals.group import FLOW, REPETITION, TOPIC, Arrangement, Evidence, Signal

_EVEN_LENGTH = 8


def handicap(move: Move) -> float:
    """How much more a move must gain, as a share, than one sentence moved far. Chance gains in
    sound prose come mostly from moving blocks and from swapping neighbours."""
    return 0.7 * (move.length > 1) + 0.25 * max(0, 3 - abs(move.to - move.sentence))


class WeightedAssessment(Assessment):
    tables_are_odds = True

    def __init__(
        self,
        evidence: Evidence,
        weights: Weights,
        quick: Weights | None = None,
        rule_weights: Arrays | None = None,
    ) -> None:
        """`quick` weights propose orders for `weights` to judge, where those are slow."""
        notes = (note for group in evidence.groups.values() for note in group.warnings(evidence))
        super().__init__(replace(evidence.document, warnings=(*evidence.document.warnings, *notes)))
        self.evidence, self.weights, self.quick = evidence, weights, quick
        self.as_written = Arrangement(evidence, self.written)
        self.budget = Budget(orders=8, moves=4, places=4) if quick else Budget(orders=0)
        self._rule_weights = rule_weights or {}

    def totals(self, orders: Ints) -> Floats:
        if np.array_equal(orders, self.written):
            return total_of(self.written_terms)
        return self.weights.totals(self.evidence, orders)

    def merits(self, orders: Ints) -> Floats:
        arranged = Arrangement(self.evidence, orders)
        values = arranged.values(self.weights.groups)
        more = {name: weight * values[name] for name, weight in self.weights.merits.items()}
        return total_of(self.weights.terms(arranged) | more)

    def rough_totals(self, orders: Ints) -> Floats:
        quick = self.quick or self.weights
        stretch = self.weights.calibration.gap / quick.calibration.gap
        return quick.totals(self.evidence, orders) * stretch

    def scaled(self, totals: Floats) -> Floats:
        return self.weights.calibration.scores(totals, len(self.document))

    def tables(self, effort: float = 0) -> Tables:
        proposed = (self.quick or self.weights).tables(self.evidence)
        if self.quick and effort:
            return self.weights.tables(self.evidence, proposed, effort)
        return proposed

    def terms(self) -> list[Term]:
        n = len(self.document)
        return [
            Term(place, name, float(values[0, place]) / n, self._words(name, place))
            for place in range(n)
            for name, values in self.written_terms.items()
            if values[0, place]
        ]

    def link_scores(self) -> Floats:
        return scaled_links(self.link_values, self.weights.typical_link, self.weights.link_slope)

    def aspects(self) -> Mapping[str, float]:
        names, calibration, n = self.weights.aspects, self.weights.calibration, len(self.document)
        others = calibration.typical_at(n) * (1 - 1 / max(len(names), 1))
        scores = calibration.scores(np.array([self._total(name) + others for name in names]), n)
        return dict(zip(names, scores.tolist(), strict=True))

    def costliest_aspect(self) -> str:
        if self.weights.aspects:
            return min(self.weights.aspects, key=self._total)
        # These terms are not centred, so a fault is set against what the links fall short by.
        shortfall = max(self.weights.typical_link - self.link_values.mean(), 0)
        worst = min((REPETITION, TOPIC), key=self._total)
        return worst if -self._total(worst) > shortfall / 2 else FLOW

    def move_strength(self, move: Move, total_gain: float) -> float:
        """A longer text offers more moves, and so more that gain by chance."""
        if (least := self.weights.least_move_gain) is None:
            return super().move_strength(move, total_gain)
        n = len(self.document)
        by_chance = 1 + 0.25 * np.log(max(1, n / _EVEN_LENGTH))
        return float(total_gain * n - least * (by_chance + handicap(move)))

    def for_rules(self) -> RuleEvidence:
        reader = self.evidence.groups.get("context")
        context = cast(Context, self.evidence.of(reader)) if reader else None
        return RuleEvidence(self.link_scores, self.evidence, context, self._rule_weights)

    @cached_property
    def written_terms(self) -> Columns:
        return self.weights.terms(self.as_written)

    @cached_property
    def link_values(self) -> Floats:
        return self.weights.links(self.as_written)[0, 1:]

    def signal_of(self, term: str) -> Signal:
        """A term that no group gives, such as `disorder`, counts as flow."""
        return self.evidence.signals(self.weights.groups).get(term, Signal())

    def _total(self, aspect: str) -> float:
        terms = self.written_terms.items()
        return sum(own.mean() for name, own in terms if self.signal_of(name).aspect == aspect)

    def _words(self, signal: str, place: int) -> str:
        groups, low = self.weights.groups, self.weights.plainly_low.get(signal)
        if low is not None and self.as_written.values(groups)[signal][0, place] >= low:
            return ""
        return self.as_written.words(groups, signal, place)
