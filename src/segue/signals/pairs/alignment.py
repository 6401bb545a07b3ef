"""Each word piece of a sentence looks for its match in another, and may find none.

So a pair's features can tell "a dog ... the dog" from the reverse, which neither sentence's own
vector knows. It is the decomposable attention of Parikh et al. 2016.
"""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats, Ints

SHARPNESS, UNMATCHED = 12.0, 6.0
"""A cosine is multiplied by the first, and then competes with the second, for no match."""


def aligned(roles: Sequence[Floats], pairs: Ints) -> Floats:
    """For rows (earlier, later): what the later finds in the earlier, beside the reverse.

    `roles` has a row for each piece of each sentence: its query and its key, both of length 1, its
    own value, and the value that it offers to a match.
    """
    both, row_of = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0, return_inverse=True)
    offering, starts = np.unique(both[:, 0], return_index=True)
    found = [
        _found(roles[sentence], [roles[other] for other in asking])
        for sentence, asking in zip(offering, np.split(both[:, 1], starts[1:]), strict=True)
    ]
    return np.hstack(np.split(np.vstack(found)[row_of.ravel()], 2))


def _found(offering: Floats, asking: Sequence[Floats]) -> Floats:
    _, keys, _, offered = np.hsplit(offering.astype(np.float64), 4)
    queries, _, own, _ = np.hsplit(np.vstack(asking, dtype=np.float64), 4)
    odds = np.exp(queries @ (SHARPNESS * keys.T) - UNMATCHED)
    matches = odds @ offered / (1 + odds.sum(axis=1, keepdims=True))
    starts = np.cumsum([0, *map(len, asking[:-1])])
    return np.log1p(np.add.reduceat(np.maximum(own + matches, 0), starts))
