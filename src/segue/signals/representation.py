"""What every representation of a document offers to a linear model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.order_tables import Tables
from segue.core.results import Term


class Representation(ABC):
    """One document, ready to be seen in any order.

    Each row of `orders` lists distinct sentences: as a rule all of them, or else an excerpt.
    """

    size: int
    """The length of a feature vector, the same for every document."""

    @abstractmethod
    def vectors(self, orders: Ints) -> Floats:
        """A feature vector for each order. This is all that the ranker sees."""

    @abstractmethod
    def link_values(self, orders: Ints, weights: Floats) -> Floats:
        """`vectors(orders) @ weights`, shared out over each order's links."""

    @abstractmethod
    def tables(self, weights: Floats) -> Tables:
        """The score as look-ups. Terms that depend on the whole order are left out."""

    @abstractmethod
    def terms(self, weights: Floats) -> list[Term]:
        """The written order's score, term by term."""


class Joined(Representation):
    """Several representations side by side, under one weight vector."""

    def __init__(self, parts: Sequence[Representation]) -> None:
        self.parts = parts
        self.size = sum(part.size for part in parts)

    def vectors(self, orders: Ints) -> Floats:
        return np.hstack([part.vectors(orders) for part in self.parts])

    def link_values(self, orders: Ints, weights: Floats) -> Floats:
        return reduce(add, (part.link_values(orders, own) for part, own in self._shares(weights)))

    def tables(self, weights: Floats) -> Tables:
        return reduce(add, (part.tables(own) for part, own in self._shares(weights)))

    def terms(self, weights: Floats) -> list[Term]:
        return [term for part, own in self._shares(weights) for term in part.terms(own)]

    def _shares(self, weights: Floats) -> list[tuple[Representation, Floats]]:
        edges = np.cumsum([part.size for part in self.parts])[:-1]
        return list(zip(self.parts, np.split(weights, edges), strict=True))
