"""Where in its source each sentence of a summary comes from."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.errors import SegueError
from segue.signals.overlap import Overlap

MAX_ALIGNED_PAIRS = 5_000_000


def align(summary: Sequence[Ints], source: Sequence[Ints], rarity: Floats) -> tuple[Ints, Floats]:
    """For each summary sentence: the source sentence that holds most of it, and how much."""
    if len(summary) * len(source) > MAX_ALIGNED_PAIRS:
        raise SegueError(
            f"{len(summary):,} sentences against a source of {len(source):,} are over the limit "
            f"of {MAX_ALIGNED_PAIRS:,} pairs to align"
        )
    overlap = Overlap([*source, *summary], rarity)
    candidates = np.arange(len(source))
    places, shares = [], []
    for sentence in range(len(source), len(source) + len(summary)):
        pairs = np.column_stack([candidates, np.full(len(source), sentence)])
        held = overlap.features(pairs)[1].mean(axis=1)
        places.append(held.argmax())
        shares.append(held.max())
    return np.array(places), np.array(shares)
