"""What a model makes of one annotated document. Every verb is answered from it."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy.special import expit

from segue.core.arrays import TIE, Floats, Ints
from segue.core.document import Document
from segue.core.results import Finding, Move, Term
from segue.features.representation import Representation
from segue.features.tables import Tables
from segue.models.calibration import Calibration

_SHUFFLES = 48
_LEAST_MOVE_GAIN = 0.15


class Assessment(ABC):
    tables_are_odds = False
    """If so, `tables` hold log odds of orders, and the order with the best expected tau is chosen.
    If not, the order with the highest total is."""
    weak_link_below = 0.3

    def __init__(self, document: Document) -> None:
        self.document = document

    @property
    def reason(self) -> str | None:
        """Why the text has no score, if it has none."""
        if len(self.document) >= 2:
            return None
        return "one sentence has no links to judge" if self.document else "the text is empty"

    @property
    def written(self) -> Ints:
        return np.arange(len(self.document))[None]

    @abstractmethod
    def totals(self, orders: Ints) -> Floats:
        """The sum of the terms for each order: of all the sentences, or of an excerpt."""

    def rough_totals(self, orders: Ints) -> Floats:
        """To screen many orders by, where `totals` would cost too much."""
        return self.totals(orders)

    @abstractmethod
    def scaled(self, totals: Floats) -> Floats:
        """Totals of whole orders -> scores in [0, 1]. It must rise strictly."""

    @abstractmethod
    def tables(self) -> Tables:
        """What ordering searches."""

    @abstractmethod
    def terms(self) -> list[Term]:
        """The written order's total, term by term."""

    @abstractmethod
    def link_scores(self) -> Floats:
        """The strength of each link as written, in [0, 1]."""

    def findings(self) -> list[Finding]:
        return []

    def merit(self, move: Move, total_gain: float) -> float:
        """How strongly a move is suggested; at 0 or below it is not. One move among many sentences
        shifts the score less, and may matter as much."""
        start = self._written_total
        before, after = self.scaled(np.array([start, start + total_gain]))
        return float(after - before) - _LEAST_MOVE_GAIN * min(1, 8 / len(self.document))

    @cached_property
    def _written_total(self) -> float:
        return float(self.totals(self.written)[0])

    def scores(self, orders: Ints) -> list[float | None]:
        if self.reason:
            return [None] * len(orders)
        return self.scaled(self.totals(orders)).tolist()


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

    def tables(self) -> Tables:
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


class EmptyAssessment(Assessment):
    """Of a text with under two sentences, where there is nothing to judge."""

    def totals(self, orders: Ints) -> Floats:
        return np.zeros(len(orders))

    def scaled(self, totals: Floats) -> Floats:
        return expit(totals)

    def tables(self) -> Tables:
        return Tables.of(len(self.document))

    def terms(self) -> list[Term]:
        return []

    def link_scores(self) -> Floats:
        return np.zeros(0)
