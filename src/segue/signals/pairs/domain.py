"""Heads that `segue train` adds for a user's own kind of text: linear, so no PyTorch is needed."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from segue.core.arrays import Arrays, Floats, Ints
from segue.signals.encoder import Encoded

PLACES = ("place", "first", "last")
"""What is predicted of a sentence: how far into its text it stands, and whether at either end."""
HASH_BUCKETS = 1 << 17
_OPENING_PIECES = 4


@dataclass(frozen=True)
class DomainHeads:
    """Each array has a last row for the intercept."""

    wording: Floats
    """Hashed word pieces -> `PLACES`."""
    meaning: Floats
    """The encoder's vector -> `PLACES`."""
    pair: Floats
    """The pair heads' hidden layer -> is the second next, and does the first come earlier."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "DomainHeads | None":
        if "domain.pair" not in arrays:
            return None
        return cls(*(arrays[f"domain.{field.name}"].astype(np.float64) for field in fields(cls)))

    def arrays(self) -> Arrays:
        return {f"domain.{name}": array.astype(np.float32) for name, array in vars(self).items()}

    def singles(self, encoded: Encoded) -> dict[str, Floats]:
        predicted = {
            "wording": _linear(hashed_wording(encoded.pieces), self.wording),
            "meaning": _linear(encoded.vectors, self.meaning),
        }
        return {
            f"{source} {place}": values[:, column]
            for source, values in predicted.items()
            for column, place in enumerate(PLACES)
        }

    def pairs(self, hidden: Floats) -> dict[str, Floats]:
        link, lead = _linear(hidden, self.pair).T
        return {"domain link": link, "domain lead": lead}


def hashed_wording(pieces: Sequence[Ints]) -> csr_array:
    """Each sentence's pieces, pairs of pieces and opening pieces, at length 1."""
    rows = []
    for ids in pieces:
        own = ids.tolist()
        grams = [
            *zip(own),
            *pairwise(own),
            *((-1, *own[:k]) for k in range(2, _OPENING_PIECES + 1)),
        ]
        rows.append(sorted({zlib.crc32(repr(gram).encode()) % HASH_BUCKETS for gram in grams}))
    sizes = np.array([len(row) for row in rows])
    return csr_array(
        (np.repeat(sizes**-0.5, sizes), np.concatenate(rows), np.cumsum([0, *sizes])),
        shape=(len(rows), HASH_BUCKETS),
    )


def _linear(inputs: Floats | csr_array, weights: Floats) -> Floats:
    return inputs @ weights[:-1] + weights[-1]
