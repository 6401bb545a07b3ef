"""The assessment of any scorer that is a weight vector over a representation."""

import numpy as np
from scipy.special import expit

from segue.core.arrays import TIE, Floats, Ints
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables
from segue.core.results import Term
from segue.models.calibration import Calibration
from segue.signals.representation import Representation

_SHUFFLES = 48


class LinearAssessment(Assessment):
    """Weights over a representation, learned only to rank orders of the same sentences.

    Such totals mean nothing across documents, so the score measures how far the written order
    stands above shuffles of its own sentences, for each link and in units of their spread.
    """

    def __init__(
        self,
        document: Document,
        representation: Representation,
        weights: Floats,
        calibration: Calibration,
    ) -> None:
        super().__init__(document)
        self.representation, self.weights, self.calibration = representation, weights, calibration

    @property
    def reason(self) -> str | None:
        if too_short := super().reason:
            return too_short
        if self.spread < TIE:
            return "too few nouns: all orders of these sentences look alike to this model"
        return None

    def totals(self, orders: Ints) -> Floats:
        return self.representation.link_values(orders, self.weights).sum(axis=1)

    def advantage(self, totals: Floats) -> Floats:
        return (totals - self.shuffled_total) / self.spread / (len(self.document) - 1)

    def scaled(self, totals: Floats) -> Floats:
        return self.calibration.scores(self.advantage(totals), len(self.document))

    def tables(self, effort: float = 0) -> Tables:
        return self.representation.tables(self.weights)

    def terms(self) -> list[Term]:
        return self.representation.terms(self.weights)

    def link_advantages(self) -> Floats:
        written = self.representation.link_values(self.written, self.weights)[0]
        return (written - self._shuffled.mean(axis=0)) / self.spread

    def link_scores(self) -> Floats:
        return expit(1.5 * self.link_advantages())

    @cached_property
    def shuffled_total(self) -> float:
        return float(self._shuffled.sum(axis=1).mean())

    @cached_property
    def _shuffled(self) -> Floats:
        """Link values in shuffles that are the same whatever the written order."""
        canonical = np.tile(self.document.canonical_order(), (_SHUFFLES, 1))
        orders = np.random.default_rng(0).permuted(canonical, axis=1)
        return self.representation.link_values(orders, self.weights)

    @cached_property
    def spread(self) -> float:
        return float((self._shuffled - self._shuffled.mean(axis=0)).std())
