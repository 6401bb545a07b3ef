"""Logistic regressions over BERT's vector of a pair, and the pairs that teach them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from segue.core.arrays import Floats, Ints
from segue.models.german.bert import pair_vectors, sentence_pieces

CLASSIFIERS = FOLLOWS, BEFORE, OPENS = range(3)
"""Log odds that the second sentence comes directly after the first; that it comes anywhere after
it; and, where the first is `NOTHING`, that it opens a text."""
NOTHING = ""
_PRIOR_STRENGTH = 1000.0
_BIAS_INPUT = 10.0  # large, so that the prior holds the bias loosely


class LabelledPairs(NamedTuple):
    """What one excerpt teaches. As in an assessment, `NOTHING` is indexed after its sentences."""

    shuffle: Ints
    pairs: Ints
    vectors: Floats
    labels: Floats
    """A column for each classifier: 1, 0, or NaN where the pair teaches it nothing."""

    @classmethod
    def of(
        cls, texts: Sequence[str], opening: str, foreign: Sequence[str], rng: np.random.Generator
    ) -> "LabelledPairs":
        """`opening` is that of the whole text, and `foreign` sentences come from others."""
        n, pool = len(texts), [*texts, NOTHING, opening, *foreign]
        shuffle = written = np.arange(n)
        while (shuffle == written).all():
            shuffle = rng.permutation(n)
        rows: list[tuple[float, ...]] = [
            # Neighbours would teach `BEFORE` what `FOLLOWS` knows.
            (i, j, j == i + 1, j > i if abs(j - i) > 1 else np.nan, np.nan)
            for i, j in links(np.vstack([written, shuffle])).reshape(-1, 2).tolist()
        ]
        for stranger in range(n + 2, len(pool)):
            rows.append((*rng.permutation([int(rng.integers(n)), stranger]), 0, np.nan, np.nan))
        firsts = {pool[j]: j for j in (n + 1, shuffle[0], 0)}
        rows += [(n, j, np.nan, np.nan, text == opening) for text, j in firsts.items()]
        table = np.array(rows, dtype=np.float64)
        pairs = table[:, :2].astype(np.int64)
        return cls(shuffle, pairs, pair_vectors(sentence_pieces(pool), pairs), table[:, 2:])


def links(orders: Ints) -> Ints:
    """Each sentence of each order with the one after it."""
    return np.stack([orders[..., :-1], orders[..., 1:]], axis=-1)


@dataclass(frozen=True)
class LinkClassifiers:
    centre: Floats
    spread: Floats
    weights: Floats
    """A row for each classifier, which ends in its bias."""

    @classmethod
    def untrained(cls, examples: Sequence[LabelledPairs]) -> "LinkClassifiers":
        vectors = np.vstack([example.vectors for example in examples])
        weights = np.zeros((len(CLASSIFIERS), vectors.shape[1] + 1))
        return cls(vectors.mean(axis=0), vectors.std(axis=0) + 1e-6, weights)

    def values(self, vectors: Floats) -> Floats:
        """Summed row by row, or a pair's last digit would vary with the pairs beside it."""
        return (self._inputs(vectors)[:, None] * self.weights).sum(axis=2)

    def taught(self, examples: Sequence[LabelledPairs]) -> "LinkClassifiers":
        """The weights move from where they are, and so move little for a few texts."""
        inputs = self._inputs(np.vstack([example.vectors for example in examples]))
        labels = np.vstack([example.labels for example in examples])
        weights = [
            _logistic(inputs[rows], labels[rows, classifier], self.weights[classifier])
            for classifier, rows in zip(CLASSIFIERS, ~np.isnan(labels.T), strict=True)
        ]
        return replace(self, weights=np.array(weights))

    def _inputs(self, vectors: Floats) -> Floats:
        standard = (vectors - self.centre) / self.spread
        return np.column_stack([standard, np.full(len(vectors), _BIAS_INPUT)])


def _logistic(inputs: Floats, labels: Floats, prior: Floats) -> Floats:
    """scikit-learn's penalty pulls towards zero, and this one has to pull towards `prior`."""

    def loss(change: Floats) -> tuple[float, Floats]:
        odds = inputs @ (prior + change)
        value = np.logaddexp(0, odds).sum() - odds @ labels + _PRIOR_STRENGTH * change @ change / 2
        return value, (expit(odds) - labels) @ inputs + _PRIOR_STRENGTH * change

    return prior + minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B").x
