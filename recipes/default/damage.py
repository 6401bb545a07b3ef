"""Damaged copies of a sound passage, chosen so that the language model has little more to read.

Damage to one sentence is cut off after it, and is compared with the passage cut off there too.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from recipes.rewording import REWORDINGS
from segue.learning.corruptions import CLEAR, SHUFFLED, SLIGHT, near_copy

Sentences = tuple[str, ...]
REORDERINGS = ("near swap", "moved block", "shuffle")


class Variant(NamedTuple):
    kind: str
    sentences: Sentences
    rank: int
    """0 is the original, and higher is worse."""


def variants(
    passage: Sentences,
    strangers: Sequence[str],
    neighbours: Sequence[str],
    rng: np.random.Generator,
) -> list[Variant]:
    """The original first. `strangers` come from other works, `neighbours` from far off in this."""
    drawn = [
        Variant("original", passage, 0),
        *_reordered(passage, rng),
        *_replaced(passage, strangers, neighbours, rng),
        *_reworded(passage, rng),
    ]
    return [v for v in drawn if not v.rank or v.sentences != passage[: len(v.sentences)]]


def _reordered(passage: Sentences, rng: np.random.Generator) -> Iterator[Variant]:
    n = len(passage)
    if rng.random() < 0.5:
        yield Variant("shuffle", tuple(passage[i] for i in rng.permutation(n)), SHUFFLED)
    if rng.random() < 0.7:
        at = int(rng.integers(n - 1))
        swapped = (*passage[:at], passage[at + 1], passage[at], *passage[at + 2 : at + 3])
        yield Variant("near swap", swapped, SLIGHT)
    if n > 3 and rng.random() < 0.25:
        start, middle, end = sorted(rng.choice(n + 1, 3, replace=False))
        moved = passage[:start] + passage[middle:end] + passage[start:middle]
        yield Variant("moved block", moved + passage[end : end + 1], CLEAR)


def _replaced(
    passage: Sentences,
    strangers: Sequence[str],
    neighbours: Sequence[str],
    rng: np.random.Generator,
) -> Iterator[Variant]:
    n = len(passage)
    if n > 2:
        at = int(rng.integers(1, n - 1))
        yield Variant("dropped antecedent", (*passage[:at], passage[at + 1]), SLIGHT)
    if n > 3:
        at = int(rng.integers(1, n - 2))
        yield Variant("misplaced", (*passage[:at], passage[rng.integers(at + 2, n)]), CLEAR)
    for kind, others in (("intruder", strangers), ("drift", neighbours)):
        if others:
            other = others[int(rng.integers(len(others)))]
            yield Variant(kind, (*passage[: rng.integers(1, n)], other), CLEAR)
    if rng.random() < 0.3:
        at = int(rng.integers(1, n))
        said = passage[rng.integers(at)]
        again = said if rng.random() < 0.3 else near_copy(said, passage[at], rng)
        yield Variant("repetition", (*passage[:at], again), CLEAR)


def _reworded(passage: Sentences, rng: np.random.Generator) -> Iterator[Variant]:
    shares = {"garbled": 0.6, "connective": 0.7, "denial": 0.12}
    for kind, reword in REWORDINGS.items():
        if rng.random() < shares.get(kind, 0.3):
            for at in rng.permutation(range(1, len(passage))).tolist():
                if damaged := reword(passage[at], passage[:at], rng):
                    rank = CLEAR if kind in ("garbled", "denial") else SLIGHT
                    yield Variant(kind, (*passage[:at], damaged), rank)
                    break
