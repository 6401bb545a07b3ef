"""What a scorer makes of one annotated document. Every verb is answered from it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from segue.core.arrays import Floats, Ints
from segue.core.document import Document
from segue.core.evidence import RuleEvidence
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables
from segue.core.results import Move, Term

_LEAST_MOVE_GAIN = 0.15


class Budget(NamedTuple):
    """How many of the candidates that the quick tables find get the full, slower `totals`."""

    orders: int | None = None
    """Of the orders that a search finds. None is all of them; at 0 the tables decide alone."""
    moves: int = 12
    """Of the moves that `rough_totals` favours."""
    places: int | None = None
    """Of the places where a sentence could stand. None is all of them."""


class Assessment(ABC):
    budget = Budget()
    tables_are_odds = False
    """If so, `tables` hold log odds of orders, and the order with the best expected tau is chosen.
    If not, the order with the highest total is."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @property
    def reason(self) -> str | None:
        """Why the text has no score, if it has none."""
        if self.document.refusal:
            return self.document.refusal.value
        if len(self.document) >= 2:
            return None
        return "one sentence has no links to judge" if self.document else "the text is empty"

    @property
    def written(self) -> Ints:
        return np.arange(len(self.document))[None]

    @abstractmethod
    def totals(self, orders: Ints) -> Floats:
        """The sum of the terms for each order: of all the sentences, or of an excerpt."""

    def merits(self, orders: Ints) -> Floats:
        """What chooses among the few orders that a budget allows, on the scale of the totals."""
        return self.totals(orders)

    def rough_totals(self, orders: Ints) -> Floats:
        """To screen many orders by, where `totals` would cost too much."""
        return self.totals(orders)

    @abstractmethod
    def scaled(self, totals: Floats) -> Floats:
        """Totals of whole orders -> scores in [0, 1]. It must rise strictly."""

    @abstractmethod
    def tables(self, effort: float = 0) -> Tables:
        """What ordering searches. Some models buy better tables with effort; 1 is the usual."""

    def aspects(self) -> Mapping[str, float]:
        """For each aspect that it tells apart, the score if all the others were typical."""
        return {}

    @abstractmethod
    def terms(self) -> list[Term]:
        """The written order's total, term by term."""

    @abstractmethod
    def link_scores(self) -> Floats:
        """The strength of each link as written, in [0, 1]."""

    def for_rules(self) -> RuleEvidence:
        return RuleEvidence(self.link_scores)

    def costliest_aspect(self) -> str:
        """What a low score is owed to: flow, topic, reference, repetition or wording."""
        return "flow"

    def move_strength(self, move: Move, total_gain: float) -> float:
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


class EmptyAssessment(Assessment):
    """Of a text with under two sentences, or one that was refused: nothing to judge."""

    def totals(self, orders: Ints) -> Floats:
        return np.zeros(len(orders))

    def scaled(self, totals: Floats) -> Floats:
        return expit(totals)

    def tables(self, effort: float = 0) -> Tables:
        return Tables.of(len(self.document))

    def terms(self) -> list[Term]:
        return []

    def link_scores(self) -> Floats:
        return np.zeros(0)
