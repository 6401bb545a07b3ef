"""Blocks of further features beside a base: made small and comparable, and chosen among."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from segue.core.arrays import TIE, Floats
from segue.learning.multiple_ranks import Example, Setting, cross_validate

MOST_AXES = 64
_MOST_FEATURES = 1000


class Block(NamedTuple):
    vectors: list[Floats]
    """For each example, a row for each order."""
    axes: Floats
    """`axes @ weights` turns weights for `vectors` into weights for the original features."""


def compressed(vectors: Sequence[Floats], base: Sequence[Example]) -> Block:
    """The directions in which orders differ most, scaled to differ as much as the base's do.

    The ranker's time grows with the square of the features, and one cost must suit them all.
    """
    variances = _variances(vectors)
    kept = np.argsort(-variances, kind="stable")[:_MOST_FEATURES]
    differences = (own[1:, kept] - own[0, kept] for own in vectors)
    spreads, directions = np.linalg.eigh(sum(d.T @ d / len(d) for d in differences) / len(vectors))
    wanted = _variances([example.vectors for example in base]).sum() or 1.0
    axes = np.zeros((len(variances), min(len(kept), MOST_AXES)))
    if (reached := spreads[-MOST_AXES:].sum()) > TIE:
        axes[kept] = directions[:, -MOST_AXES:] * np.sqrt(wanted / reached)
    return Block([(own - own[0]) @ axes for own in vectors], axes)


def joined(base: Sequence[Example], blocks: Sequence[Block]) -> list[Example]:
    return [
        replace(example, vectors=np.hstack([example.vectors, *own]))
        for example, *own in zip(base, *(block.vectors for block in blocks), strict=True)
    ]


def unfolded(weights: Floats, blocks: Sequence[Block]) -> Floats:
    """Weights for `joined` examples -> weights for the base and each block's original features."""
    widths = [block.axes.shape[1] for block in blocks]
    base, *parts, _ = np.split(weights, np.cumsum([len(weights) - sum(widths), *widths]))
    return np.concatenate([base, *(b.axes @ own for b, own in zip(blocks, parts, strict=True))])


def accuracy(base: Sequence[Example], blocks: Sequence[Block]) -> float:
    """Cross-validated discrimination under standard ranks. One text alone favours nothing."""
    if len(base) < 2:
        return 0.0
    return cross_validate(joined(base, blocks), Setting())


def helpful(base: Sequence[Example], blocks: Sequence[Block]) -> list[int]:
    """The indices of the blocks to keep: the best is added for as long as that helps."""
    chosen: list[int] = []
    reached = accuracy(base, [])
    while left := [index for index in range(len(blocks)) if index not in chosen]:
        scores = [accuracy(base, [blocks[i] for i in (*chosen, index)]) for index in left]
        if max(scores) <= reached:
            break
        reached = max(scores)
        chosen.append(left[scores.index(reached)])
    return sorted(chosen)


def _variances(vectors: Sequence[Floats]) -> Floats:
    """Of each feature, between a text and its permutations."""
    return np.mean([((own[1:] - own[0]) ** 2).mean(axis=0) for own in vectors], axis=0)
