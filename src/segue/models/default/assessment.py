"""The default model's judgement of one document."""

from collections.abc import Mapping

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.assessment import Assessment, Budget
from segue.core.evidence import Context, PairEvidence
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables
from segue.core.results import Term
from segue.models.calibration import Calibration
from segue.models.default.context import DocumentContext
from segue.models.default.evidence import ContextEvidence, light_group
from segue.models.default.order_odds import order_signals
from segue.models.default.signals import ASPECTS, SIGNALS
from segue.models.default.weighing import Weighing, aspect_of, link_values
from segue.models.light.evidence import Columns
from segue.models.light.order_odds import order_tables
from segue.models.link_scale import scaled_links

_PLACES_AT_ONCE = 20_000
_WORTH_OF_A_NAT = 0.45  # by tau on development stories and passages


class DefaultAssessment(Assessment):
    """The total is the terms' mean over the sentences."""

    tables_are_odds = True
    budget = Budget(orders=8, moves=4, places=4)

    def __init__(
        self, evidence: ContextEvidence, weighing: Weighing, calibration: Calibration
    ) -> None:
        super().__init__(evidence.document)
        self.evidence, self.weighing, self.calibration = evidence, weighing, calibration

    def signals(self, orders: Ints) -> Columns:
        return self.evidence.signals(orders)

    def weighted(self, orders: Ints) -> Columns:
        places = self.evidence.places(orders.shape[1])
        return self.weighing.emphasised(self.weighing.terms(self.signals(orders), places))

    def totals(self, orders: Ints) -> Floats:
        if np.array_equal(orders, self.written):
            return np.sum(list(self.written_terms.values()), axis=0).mean(axis=1)
        step = max(1, _PLACES_AT_ONCE // orders.shape[1])
        chunks = (self.weighted(orders[at : at + step]) for at in range(0, len(orders), step))
        return np.concatenate([np.sum(list(c.values()), axis=0).mean(axis=1) for c in chunks])

    def merits(self, orders: Ints) -> Floats:
        """The score damps large gains to compare texts fairly. Between orders, every nat tells."""
        gains = self.evidence.measured(orders, self.evidence.places(orders.shape[1]))["gain"]
        return self.totals(orders) + _WORTH_OF_A_NAT * gains.mean(axis=1)

    def rough_totals(self, orders: Ints) -> Floats:
        """The light model's, brought to this one's scale."""
        light = self.evidence.light
        return light.totals(orders) * self.calibration.gap / light.calibration.gap

    def scaled(self, totals: Floats) -> Floats:
        return self.calibration.scores(totals, len(self.document))

    def aspects(self) -> Mapping[str, float]:
        typical = self.calibration.typical_at(len(self.document))
        sums = dict.fromkeys(ASPECTS, 0.0)
        for name, values in self.written_terms.items():
            sums[self.aspect_of(name)] += values.mean()
        scores = self.scaled(np.array(list(sums.values())) + typical * (1 - 1 / len(ASPECTS)))
        return dict(zip(ASPECTS, scores.tolist(), strict=True))

    def aspect_of(self, term: str) -> str:
        return aspect_of(term)

    def costliest_aspect(self) -> str:
        aspects = self.aspects()
        return min(aspects, key=aspects.__getitem__)

    def tables(self, effort: float = 0) -> Tables:
        if not effort:
            return self.evidence.light.tables()
        return order_tables(order_signals(self.evidence, effort), self.weighing.order_weights)

    def terms(self) -> list[Term]:
        n = len(self.document)
        return [
            Term(place, str(name), float(values[0, place]) / n, self.words_for(name, place))
            for place in range(n)
            for name, values in self.written_terms.items()
            if values[0, place]
        ]

    def words_for(self, signal: str, place: int) -> str:
        if signal not in self.weighing.plainly_low:
            return ""
        if self.written_signals[signal][0, place] >= self.weighing.plainly_low[signal]:
            return ""
        return SIGNALS[signal].reason or self._light_reasons.get((signal, place), "")

    def link_scores(self) -> Floats:
        values = link_values(self.plain_terms)[0, 1:]
        return scaled_links(values, self.weighing.typical_link, self.weighing.link_slope)

    @property
    def pair_evidence(self) -> PairEvidence:
        return self.evidence.light.evidence

    @cached_property
    def context(self) -> Context:
        return DocumentContext(self.evidence, self.link_scores)

    @cached_property
    def written_signals(self) -> Columns:
        return self.signals(self.written)

    @cached_property
    def written_terms(self) -> Columns:
        return self.weighing.emphasised(self.plain_terms)

    @cached_property
    def plain_terms(self) -> Columns:
        return self.weighing.terms(self.written_signals, self.evidence.places(len(self.document)))

    @cached_property
    def _light_reasons(self) -> dict[tuple[str, int], str]:
        """For each sum of the light model's terms, the words of the costliest."""
        worded = (term for term in self.evidence.light.terms() if term.reason and term.value < 0)
        return {
            (light_group(term.name), term.sentence): term.reason
            for term in sorted(worded, key=lambda term: -term.value)
            if term.name != "no shared entity"  # true of much good prose
        }
