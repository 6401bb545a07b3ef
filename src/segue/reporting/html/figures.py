"""What the report draws, as plain numbers: the templates only place them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from segue.core.results import Move

MOST_BARS = 120
_LONGEST_STRETCH = 3


class Bar(NamedTuple):
    link: int
    score: float
    is_weak: bool
    label: int | None
    """On the axis: the number of the sentence that the link leads to."""


def link_bars(links: Sequence[dict[str, Any]]) -> list[Bar]:
    """One for each link; in a long text, one for the weakest of each run of links."""
    run = math.ceil(len(links) / MOST_BARS)
    starts = range(0, len(links), run)
    every = math.ceil(len(starts) / (14 if len(links) < 99 else 7))
    bars = []
    for number, start in enumerate(starts):
        own = range(start, min(start + run, len(links)))
        link = min(own, key=lambda link: (not links[link]["weak"], links[link]["score"]))
        label = None if number % every else start + 2
        bars.append(Bar(link, links[link]["score"], links[link]["weak"], label))
    return bars


def before_and_after(move: Move, n: int) -> list[list[int | None]]:
    """The sentences around both ends of a move, in each order. None stands for those between."""
    low = max(0, min(move.sentence, move.to) - 1)
    high = min(n, max(move.sentence, move.to) + move.length + 1)
    moved = range(move.sentence, move.sentence + move.length)
    passed = [index for index in range(low, high) if index not in moved]
    left_out = set(passed[2:-2]) if len(passed) > 2 + _LONGEST_STRETCH else set()
    return [
        [
            None if index in left_out else index
            for index in order[low:high]
            if index not in left_out or index == min(left_out)
        ]
        for order in (list(range(n)), move.apply(n))
    ]


def out_of_place(order: Sequence[int]) -> set[int]:
    """The fewest items that must move to make this order: all but a longest rising run."""
    kept = LCSseq.opcodes(sorted(order), list(order)).as_matching_blocks()
    return set(order) - {index for run in kept for index in order[run.b : run.b + run.size]}


def histogram(scores: Sequence[float]) -> list[int]:
    """How many scores fall in each tenth of the scale."""
    return np.bincount([min(9, int(10 * score)) for score in scores], minlength=10).tolist()
