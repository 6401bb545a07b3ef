"""Dissimilarities -> ranks (Feng & Hirst 2012, section 5.1.1).

Rank 0 is best, and item 0 is the source.
"""

import numpy as np

from segue.core.arrays import Floats, Ints

Ranks = str | int
"""`standard`, `raw`, or the number of strata (the paper's C)."""


def assign_ranks(dissimilarities: Floats, ranks: Ranks) -> Ints:
    """The ranks of a source and its permutations, from the permutations' dissimilarities."""
    values = np.round(dissimilarities, 12)
    if ranks == "raw":
        below = np.unique(values, return_inverse=True)[1] + 1
    elif ranks == "standard" or not len(values) or np.ptp(values) == 0:
        below = np.ones(len(values), dtype=np.int64)
    else:
        # As in the paper, the closest permutation shares rank 0 with the source.
        share = (values - values.min()) / np.ptp(values)
        below = np.minimum(np.floor(share * int(ranks) + 1e-9), int(ranks) - 1).astype(np.int64)
    return np.concatenate([[0], below])


def pair_weights(ranks: Ints, source_share: float | None) -> Floats:
    """For each item, the weight of the pairs that it wins.

    Twenty permutations give 20 pairs with the source and up to 190 among themselves, which say
    far less. These are scaled down until the source's pairs hold `source_share` of the weight.
    None weighs all pairs alike, as the paper does.
    """
    weights = np.ones(len(ranks))
    wins = len(ranks) - np.searchsorted(np.sort(ranks), ranks, side="right")
    if source_share is not None and wins[1:].any():
        weights[1:] = min(1, wins[0] * (1 - source_share) / source_share / wins[1:].sum())
    return weights
