"""The encoder's heads: what one vector says of a sentence's place, and two of their link."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Arrays, Floats, Ints, arrays_under
from segue.signals.encoder import Encoded
from segue.signals.overlap import Overlap
from segue.signals.pairs.alignment import aligned

SINGLE_HEADS = ("opens", "closes", "first", "last")
"""Log odds of a real opening and ending; then of standing first and last in any excerpt."""
PAIR_HEADS = ("follows", "before", "belongs", "link", "lead")
"""`follows` and `before` were trained as terms of a whole order's log odds. The others each answer
alone: are the two near each other in one text, is j next after i, does i come earlier."""


class PairOutputs(NamedTuple):
    values: dict[str, Floats]
    hidden: Floats
    """The last hidden layer, from which a user's own heads are learned."""


class Heads:
    def __init__(self, arrays: Arrays, definite_pieces: Sequence[int] = ()) -> None:
        # Double precision, or a pair's value would vary with the pairs computed beside it.
        self.weights = {
            name: np.ascontiguousarray(array.T, dtype=np.float64)
            for name, array in arrays_under("heads.", arrays).items()
        }
        self.rarity, self.definite_pieces = arrays["rarity"], definite_pieces

    def layer(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]


class HeadOutputs:
    """The heads, applied to one document's sentences."""

    def __init__(self, heads: Heads, encoded: Encoded) -> None:
        self._heads, self.encoded = heads, encoded
        vectors = encoded.vectors.astype(np.float64)
        singles = heads.layer("single", np.maximum(heads.layer("single_hidden", vectors), 0))
        self.singles = dict(zip(SINGLE_HEADS, singles.T, strict=True))
        self._earlier, self._later = heads.layer("earlier", vectors), heads.layer("later", vectors)
        self.directions = unit_means(vectors)
        self._overlap = Overlap(encoded.pieces, heads.rarity, heads.definite_pieces)

    def pairs(self, pairs: Ints) -> PairOutputs:
        layer = self._heads.layer
        width = len(self._heads.weights["product.bias"])
        earlier, later = self._earlier[pairs[:, 0]], self._later[pairs[:, 1]]
        cosine = np.einsum("ij,ij->i", self.directions[pairs[:, 0]], self.directions[pairs[:, 1]])
        overlap, repeated = self._overlap.features(pairs)
        if self.encoded.roles[0].size:
            overlap = np.hstack([overlap, aligned(self.encoded.roles, pairs)])
        hidden = (
            earlier[:, :width]
            + later[:, :width]
            + layer("product", earlier[:, width:] * later[:, width:])
            + layer("overlap", np.column_stack([overlap, 3 * cosine]))
        )
        hidden = np.maximum(layer("pair_hidden", np.maximum(hidden, 0)), 0)
        values = dict(zip(PAIR_HEADS, layer("pair", hidden).T, strict=True))
        values |= {"cosine": cosine, "same_words": repeated[:, 0], "same_phrases": repeated[:, 1]}
        return PairOutputs(values, hidden)


def unit_means(vectors: Floats) -> Floats:
    """The mean vectors at length 1, so that their products are cosines."""
    means = np.hsplit(vectors, 2)[1]
    return means / np.linalg.norm(means, axis=1, keepdims=True)
