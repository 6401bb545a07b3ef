"""What two sentences share, word piece by word piece: the part of a link that vectors blur."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

N_OVERLAP_FEATURES = 12
_RARE_ABOVE = 0.55  # inverse frequency, scaled to [0, 1]
_CONTENT_ABOVE = 0.3
_OPENING_PIECES = 6
_DEFINITE_PIECES = (1996, 2023, 2122, 2008, 2216)  # the, this, these, that, those


def overlap_features(
    pieces: Sequence[NDArray[np.int64]], rarity: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Features [i, j] of sentence i coming before sentence j, from these two sentences alone."""
    n = len(pieces)
    lengths = np.array([len(ids) for ids in pieces])
    flat = np.concatenate(pieces)
    owner = np.repeat(np.arange(n), lengths)
    position = np.arange(len(flat)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    vocabulary, column = np.unique(flat, return_inverse=True)

    def bag(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        present = np.zeros((n, len(vocabulary)))
        present[owner[chosen], column[chosen]] = 1
        return present

    weight = rarity[vocabulary].astype(np.float64)
    content = np.where(weight > _CONTENT_ABOVE, weight, 0)
    definite = np.isin(flat, _DEFINITE_PIECES)
    after_definite = (np.roll(definite, 1) & (position > 0)) | (
        np.roll(definite, 2) & (position > 1)
    )
    whole = bag(position >= 0)
    weighted = whole * content
    shared = weighted @ whole.T
    mass = weighted.sum(axis=1) + 0.5
    in_opening = weighted @ bag(position < _OPENING_PIECES).T
    in_ending = weighted @ bag(position >= lengths[owner] - _OPENING_PIECES).T
    as_definite = weighted @ bag(after_definite).T

    inner = position > 0
    bigrams, bigram_column = np.unique(
        (np.roll(flat, 1) * len(rarity) + flat)[inner], return_inverse=True
    )
    has_bigram = np.zeros((n, len(bigrams)))
    has_bigram[owner[inner], bigram_column] = 1

    counts = [
        shared,
        (whole * (weight > _RARE_ABOVE)) @ whole.T,
        (whole * (weight <= _CONTENT_ABOVE)) @ whole.T / 4,
        has_bigram @ has_bigram.T,
        *(side for table in (in_opening, in_ending, as_definite) for side in (table, table.T)),
    ]
    shares = [2 * shared / mass[:, None], 2 * shared / mass[None, :]]
    return np.stack([*map(np.log1p, counts), *shares], axis=-1).astype(np.float32)
