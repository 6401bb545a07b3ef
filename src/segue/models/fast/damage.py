"""Damaged copies of a window, of the same length, which the network learns to score lower."""

import re
from collections.abc import Sequence

import numpy as np

from segue.learning.corruptions import near_copy

_CONNECTIVE = re.compile(r"[A-Z][a-z]+(?: [a-z]+){0,2}, ")


def damaged(
    window: Sequence[str], others: Sequence[Sequence[str]], rng: np.random.Generator
) -> list[str]:
    """`others` are windows of other texts."""
    n, at = len(window), int(rng.integers(len(window) - 1))
    strangers = [others[index] for index in rng.integers(len(others), size=n)]
    match rng.integers(6):
        case 0:  # stitched together, from the first sentences of each
            size = int(rng.integers(1, min(n, 4)))
            return [sentence for other in strangers for sentence in other[:size]][:n]
        case 1 if leads := [m[0] for other in others for m in map(_CONNECTIVE.match, other) if m]:
            return [
                f"{leads[rng.integers(len(leads))]}{sentence[:1].lower()}{sentence[1:]}"
                if index % 2 != at % 2
                else sentence
                for index, sentence in enumerate(window)
            ]
        case 2:
            added = window[at]
        case 3:
            added = near_copy(window[at], window[at - 1], rng)
        case _:
            added = strangers[0][at]
    to = min(n - 1, at + rng.geometric(0.45))
    return [*window[:to], added, *window[to:-1]]
