"""Multiple ranks beyond shuffles: the damage that real texts show, ranked by how bad it is.

A corruption is a sequence of indices into a pool: the text's own n sentences, then any others.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

SLIGHT, CLEAR, REPEATED, SHUFFLED = 1, 2, 3, 4
_SHORTEST = 3
_CONNECTIVE = re.compile(r"[A-Z][a-z]+(?: [a-z]+){0,2}, ")

T = TypeVar("T")


class Corruption(NamedTuple):
    kind: str
    order: tuple[int, ...]
    rank: int
    """0 is the original, and higher is worse."""


@dataclass(frozen=True)
class Pool:
    n: int
    intruders: Sequence[int] = ()
    """Sentences of other texts on the same topic."""
    echoes: Mapping[int, int] = field(default_factory=dict)
    """Near copies, each with the sentence that it copies."""
    opens: bool = True
    """Whether the first sentence is a real opening, whose loss would show. So too `closes`."""
    closes: bool = True


Order = list[int]
Damage = Callable[[Order, Pool, np.random.Generator], Order]


def _near_swap(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    at = rng.integers(len(order) - 1)
    return [*order[:at], order[at + 1], order[at], *order[at + 2 :]]


def _moved_block(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    size = min(len(order) - 1, rng.choice([1, 1, 2, 3]))
    at, to = rng.choice(len(order) - size + 1, 2, replace=False)
    rest = order[:at] + order[at + size :]
    return rest[:to] + order[at : at + size] + rest[to:]


def _dropped(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    if len(order) <= _SHORTEST:
        return order
    at = rng.integers(1, len(order) - 1)
    return order[:at] + order[at + 1 :]


def _no_opening(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    return order[1:] if pool.opens and len(order) > _SHORTEST else order


def _cut_off(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    return order[:-1] if pool.closes and len(order) > _SHORTEST else order


def _repeated(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    at = int(rng.integers(len(order)))
    return _put_after(order, at, order[at], rng)


def _echoed(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    echoes = [
        (echo, order.index(source)) for echo, source in pool.echoes.items() if source in order
    ]
    if not echoes:
        return order
    echo, at = echoes[rng.integers(len(echoes))]
    return _put_after(order, at, echo, rng)


def _intruded(order: Order, pool: Pool, rng: np.random.Generator) -> Order:
    if not pool.intruders:
        return order
    at = rng.integers(1, len(order) + 1)
    return [*order[:at], int(rng.choice(pool.intruders)), *order[at:]]


def _put_after(order: Sequence[T], at: int, sentence: T, rng: np.random.Generator) -> list[T]:
    to = min(len(order), at + rng.geometric(0.45))
    return [*order[:to], sentence, *order[to:]]


DAMAGES: dict[str, tuple[Damage, int, int]] = {
    # kind: (how it is done, its rank, how many are drawn)
    "near swap": (_near_swap, SLIGHT, 4),
    "dropped sentence": (_dropped, SLIGHT, 1),
    "cut-off end": (_cut_off, SLIGHT, 1),
    "missing opening": (_no_opening, CLEAR, 1),
    "moved block": (_moved_block, CLEAR, 5),
    "repeated sentence": (_repeated, CLEAR, 1),
    "near repeat": (_echoed, CLEAR, 2),
    "intruder": (_intruded, CLEAR, 3),
}
_MIXED = 4


def corrupt(pool: Pool, rng: np.random.Generator, shuffles: int = 8) -> list[Corruption]:
    """The original first, then distinct damaged copies of it. The text needs two sentences."""
    original = list(range(pool.n))
    drawn = [("original", original, 0)]
    for kind, (damage, rank, count) in DAMAGES.items():
        drawn += [(kind, damage(original, pool, rng), rank) for _ in range(count)]
    damages = [damage for damage, *_ in DAMAGES.values()]
    for _ in range(_MIXED):
        order = original
        for choice in rng.choice(len(damages), 3, replace=False):
            order = damages[choice](order, pool, rng)
        drawn.append(("several", order, REPEATED))
    drawn.append(("reversal", original[::-1], SHUFFLED))
    drawn += [("shuffle", rng.permutation(pool.n).tolist(), SHUFFLED) for _ in range(shuffles)]
    distinct: dict[tuple[int, ...], Corruption] = {}
    for kind, order, rank in drawn:
        distinct.setdefault(tuple(order), Corruption(kind, tuple(order), rank))
    return list(distinct.values())


def same_length_copy(
    window: Sequence[str], others: Sequence[Sequence[str]], rng: np.random.Generator
) -> list[str]:
    """One damaged copy, for a network that learns in batches. `others` are of other texts."""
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
    return _put_after(window[:-1], at, added, rng)


def near_copy(sentence: str, other: str, rng: np.random.Generator) -> str:
    """The sentence said again as a summariser might: cut, thinned, or spliced with `other`."""
    words, others = sentence.rstrip(".!?").split(), other.rstrip(".!?").split()
    keep = max(min(4, len(words)), round(len(words) * rng.uniform(0.4, 0.9)))
    match rng.integers(4):
        case 0:
            words = words[:keep]
        case 1:
            words = [word for word in words if rng.random() > 0.2] or words
        case 2:
            words = words[:keep] + others[len(others) // 2 :]
        case _:
            words = others[: len(others) // 3] + words[-keep:]
    return " ".join(words).rstrip(",;:") + "."
