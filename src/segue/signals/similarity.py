"""The classic baselines: each says how alike two sentences are, with nothing learned of order."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.entity_grid import GridOptions, build_grid
from segue.annotation.normalise import normalise
from segue.core.arrays import Floats, Ints
from segue.core.document import Document
from segue.core.order_tables import Runs, Tables, all_pairs, distinct_windows
from segue.core.results import Term
from segue.signals.representation import Representation

GRAPH_REACH = 50
"""The entity graph's edges span at most this many sentences, so that long texts stay linear."""
_TABLED_SENTENCES = 500  # up to here, one product of all pairs is quicker than many small ones
_WORD = re.compile(r"[^\W\d_]+")

PairValues = Callable[[Ints], Floats]


class Similarity(Representation):
    """One feature: the sum of likeness over distance, for pairs within reach, over `divisor`."""

    size = 1

    def __init__(self, name: str, n: int, likeness: PairValues, reach: int, divisor: int) -> None:
        self.name, self.n, self.likeness = name, n, likeness
        self.reach, self.divisor = reach, max(divisor, 1)

    def vectors(self, orders: Ints) -> Floats:
        return self.link_values(orders, np.ones(1)).sum(axis=1, keepdims=True)

    def link_values(self, orders: Ints, weights: Floats) -> Floats:
        values = np.zeros((len(orders), orders.shape[1] - 1))
        for gap in range(1, min(self.reach + 1, orders.shape[1])):
            ends = np.stack([orders[:, :-gap].ravel(), orders[:, gap:].ravel()], axis=1)
            pairs, where = distinct_windows(ends, 2)
            values[:, gap - 1 :] += self.likeness(pairs)[where].reshape(len(orders), -1) / gap
        return values * weights[0] / self.divisor

    def tables(self, weights: Floats) -> Tables:
        table = self.likeness(all_pairs(self.n)).reshape(self.n, self.n) * weights[0] / self.divisor
        skipping = Runs(3, lambda windows: table[windows[:, 0], windows[:, 2]] / 2)
        return Tables.of(self.n, runs=(skipping,) if self.reach > 1 else (), follows=table)

    def terms(self, weights: Floats) -> list[Term]:
        values = self.link_values(np.arange(self.n)[None], weights)[0].tolist()
        return [Term(index + 1, self.name, value) for index, value in enumerate(values)]


def entity_graph(document: Document) -> Similarity:
    """Guinaudeau & Strube 2013: shared entities, by the product of role weights S 3, O 2, X 1."""
    cells = build_grid(document, GridOptions()).cells
    n = len(document)
    return Similarity("shared entities", n, _dot_products(cells), GRAPH_REACH, n)


def word_overlap(document: Document) -> Similarity:
    """The mean Jaccard overlap of adjacent sentences, in words of four letters or more."""
    bags = [{word for word in words_of(text) if len(word) >= 4} for text in document.texts]

    def jaccard(pairs: Ints) -> Floats:
        return np.array([len(bags[i] & bags[j]) / max(len(bags[i] | bags[j]), 1) for i, j in pairs])

    return Similarity("shared words", len(bags), jaccard, 1, len(bags) - 1)


def adjacent_cosine(vectors: Floats) -> Similarity:
    """Foltz et al. 1998: the mean cosine of adjacent sentences' vectors."""
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    def cosine(pairs: Ints) -> Floats:
        return np.einsum("ij,ij->i", unit[pairs[:, 0]], unit[pairs[:, 1]])

    return Similarity("cosine", len(unit), cosine, 1, len(unit) - 1)


def words_of(text: str) -> Sequence[str]:
    return _WORD.findall(normalise(text).casefold())


def _dot_products(rows: csr_array) -> PairValues:
    if rows.shape[0] <= _TABLED_SENTENCES:
        table = (rows @ rows.T).toarray().astype(float)
        return lambda pairs: table[pairs[:, 0], pairs[:, 1]]
    return lambda pairs: rows[pairs[:, 0]].multiply(rows[pairs[:, 1]]).sum(axis=1).astype(float)
