"""Worse orders of a document, drawn with a seed."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np

from segue.core.arrays import Ints
from segue.core.document import Document
from segue.core.errors import SegueError

SWAP_COUNT_DECAY, SWAP_DISTANCE_DECAY, MAX_SWAPS = 0.05, 5.0, 50
BLOCK_SIZES = (2, 5)
_DRAWS_FOR_EACH = 25


def uniform(n: int, rng: np.random.Generator) -> Ints:
    return rng.permutation(n)


def near_swaps(n: int, rng: np.random.Generator) -> Ints:
    """Feng & Hirst's Algorithm 1: some swaps, nearly all of neighbours. Swaps can cancel."""
    counts, gaps = np.arange(1, MAX_SWAPS + 1), np.arange(1, n)
    count_odds = np.exp(-SWAP_COUNT_DECAY * counts)
    gap_odds = (n - gaps) * np.exp(-SWAP_DISTANCE_DECAY * gaps)  # n - gap pairs lie so far apart
    count = rng.choice(counts, p=count_odds / count_odds.sum())
    chosen = rng.choice(gaps, count, p=gap_odds / gap_odds.sum())
    order = np.arange(n)
    for left, gap in zip(rng.integers(n - chosen), chosen, strict=True):
        order[left], order[left + gap] = order[left + gap], order[left]
    return order


def block_shuffle(n: int, rng: np.random.Generator) -> Ints:
    """Blocks of 2 to 5 sentences, shuffled whole (Laban et al. 2021)."""
    size = min(n - 1, int(rng.integers(BLOCK_SIZES[0], BLOCK_SIZES[1] + 1)))
    blocks = np.split(np.arange(n), range(size, n, size))
    return np.concatenate([blocks[index] for index in rng.permutation(len(blocks))])


GENERATORS: dict[str, Callable[[int, np.random.Generator], Ints]] = {
    "uniform": uniform,
    "swaps": near_swaps,
    "blocks": block_shuffle,
}
KINDS = ("auto", "given", *GENERATORS)


def document_rng(document: Document, seed: int) -> np.random.Generator:
    """Random numbers that depend on the document, and not on its place in a batch."""
    content = "\n".join(document.texts).encode(errors="replace")
    return np.random.default_rng([abs(seed), zlib.crc32(content)])


def draw_permutations(n: int, kind: str, count: int, rng: np.random.Generator) -> Ints:
    """Up to `count` distinct orders, never the original. A short document has fewer to give."""
    found = {tuple(range(n)): None}
    for _ in range(_DRAWS_FOR_EACH * count if n > 1 else 0):
        found[tuple(GENERATORS[kind](n, rng).tolist())] = None
        if len(found) > count:
            break
    return np.array(list(found), dtype=np.int64)[1:]


def permutations_for(
    document: Document, given: Sequence[Sequence[int]], kind: str, count: int, seed: int
) -> Ints:
    """`auto` takes the record's own permutations if it has any, and uniform ones if not."""
    n = len(document)
    if kind == "given" and not given:
        raise SegueError("the record has no 'permutations'")
    if kind in GENERATORS or not given:
        kind = kind if kind in GENERATORS else "uniform"
        return draw_permutations(n, kind, count, document_rng(document, seed))
    original = list(range(n))
    if any(sorted(order) != original for order in given):
        raise SegueError(f"each of 'permutations' must hold every index from 0 to {n - 1} once")
    return np.array([original, *(o for o in given if list(o) != original)], dtype=np.int64)[1:]


def training_permutations(
    document: Document, given: Sequence[Sequence[int]], kind: str, count: int, seed: int
) -> Ints:
    """Under `auto`, uniform permutations make up what the record's own fall short of `count`."""
    own = permutations_for(document, given, kind, count, seed)
    if kind != "auto" or not given:
        return own
    drawn = permutations_for(document, (), "uniform", count, seed)
    distinct = list(dict.fromkeys(map(tuple, np.vstack([own, drawn]).tolist())))
    return np.array(distinct[: max(count, len(own))], dtype=np.int64).reshape(-1, len(document))


def with_original(permutations: Ints) -> Ints:
    """The written order as row 0, above its permutations."""
    return np.vstack([np.arange(permutations.shape[1]), permutations])
