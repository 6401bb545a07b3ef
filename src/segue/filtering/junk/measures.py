"""What the checks see of a text. No measure names a language or a topic."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from segue.core.arrays import Floats, Ints
from segue.filtering.junk.words import CAPITAL, DIGIT, LOWER, MARK, Words
from segue.models.fast.wording import slots

PHRASE_BITS = 20
_REACH = 4
_GENRE_AXES = 6
_FEWEST_MATCHES = 100
# Latin, Greek and Cyrillic. Where vowels go unwritten, as in Hebrew, any letter may follow any.
_LETTER_PAIR = re.compile("(?=([a-z\u00df-\u024f\u03ac-\u04ff]{2}))")
_RARITY_EDGES = (9.5, 11.5, 13.0)
_LONGEST = 60  # sentences; beyond that, length says no more
_STOPS = tuple(".!?…。！？؟।\"'”’»」』)")


def phrases(words: Words, gap: int = 1) -> Ints:
    """For each word, the rows of the phrases that it forms with the word `gap` before it."""

    def before(values: Ints, by: int = gap) -> Ints:
        shifted = np.zeros_like(values)
        shifted[by:] = values[:-by] * (words.sentences[by:] == words.sentences[:-by])
        return shifted

    cues, kinds = words.cues, words.kinds
    cue, kind = before(cues), before(kinds)
    views = [(cue, cues), (kind, cues), (cue, kinds), (kind, kinds, before(kinds, 2 * gap))]
    return np.column_stack([slots(PHRASE_BITS, n, *view) for n, view in enumerate(views)])


def word_order(words: Words, weights: Floats) -> list[float]:
    """How unlike prose its phrases are; and, as a yardstick, those of words further apart."""
    near, far = (weights[phrases(words, gap)].sum(axis=1) for gap in (1, 3))
    by_sentence = np.bincount(words.sentences, near)[words.sentences]
    return [near.mean(), far.mean(), near.std(), (by_sentence > 0).mean()]


def repetition(words: Words) -> list[float]:
    """The shares of its runs of one, two, four and eight words that it has had before."""
    runs, shares = words.keys[words.shapes != MARK], []
    for size in (1, 2, 4, 8):
        shares.append((len(runs) - len(np.unique(runs))) / (len(runs) + 5))
        runs = slots(60, 0, runs[:-size], runs[size:])
    return shares


def letter_counts(sentences: Sequence[str]) -> Ints:
    letters = Counter("".join(sentences)[:2000].lower())
    return np.array([count for letter, count in letters.items() if letter.isalpha()] or [1])


def spelling(sentences: Sequence[str]) -> float:
    """How many times as often as by chance a pair of letters recurs. Infinite if there are few."""
    pairs = _LETTER_PAIR.findall(" ".join(sentences)[:2000].lower())

    def matches(items: Iterable[str]) -> int:
        return sum(count * (count - 1) for count in Counter(items).values())

    firsts, seconds = (matches(pair[at] for pair in pairs) for at in (0, 1))
    by_chance = firsts * seconds / max(len(pairs) * (len(pairs) - 1), 1)
    return matches(pairs) / by_chance if by_chance >= _FEWEST_MATCHES else np.inf


def prose_share(sentences: Sequence[str]) -> float:
    """Of its characters, those in sentences that end in a stop."""
    return sum(len(own) for own in sentences if own.endswith(_STOPS)) / sum(map(len, sentences))


def looks(sentences: Sequence[str], words: Words) -> list[float]:
    """What parts prose from labels and from noise."""
    lengths = np.bincount(words.sentences, minlength=len(sentences))
    stops = np.array([sentence.endswith(_STOPS) for sentence in sentences])
    is_word = words.shapes >= CAPITAL
    counts = letter_counts(sentences)
    total = counts.sum()
    return [
        *np.log([min(len(sentences), _LONGEST), min(len(words.keys), 20 * _LONGEST), total]),
        np.log1p(lengths).mean(),
        np.log1p(lengths).std(),
        stops.mean(),
        stops[words.sentences].mean(),
        (lengths * stops >= 12)[words.sentences].mean(),
        *((words.shapes == shape).mean() for shape in (MARK, DIGIT, CAPITAL, LOWER)),
        *((is_word & (words.rarities < edge)).mean() for edge in _RARITY_EDGES),
        words.known[is_word].sum() / (is_word.sum() + 1),
        np.log(len(counts)),
        np.log(counts.var() / counts.mean() + 0.1),  # near 0 if all letters are equally likely
    ]


def topics(words: Words, count: int, vectors: Floats) -> Floats:
    """For each sentence, the weighted mean of its words' vectors."""
    weights = np.clip(words.rarities - 6, 0, 7) * (words.pieces > 0) * np.sqrt(words.known)
    shares = np.zeros((count, len(weights)), dtype=np.float32)
    shares[words.sentences, np.arange(len(weights))] = weights
    return shares @ vectors[words.pieces] / (shares.sum(axis=1, keepdims=True) + 10)


def unity(words: Words, topics: Floats) -> list[float]:
    """How much sentences share, by how far apart they are, and across the weakest boundary."""
    n = len(topics)
    _, firsts, columns = np.unique(words.stems, return_index=True, return_inverse=True)
    has = np.zeros((n, len(firsts)), dtype=np.float32)
    has[words.sentences, columns] = 1
    shapes, bands = words.shapes[firsts], np.searchsorted(_RARITY_EDGES, words.rarities[firsts])
    is_rare = bands >= 2
    groups = [shapes == MARK, (shapes != MARK) & (bands == 0), bands == 1, is_rare]
    groups.append(is_rare & (shapes != LOWER))
    sides = [topics, topics[:, :_GENRE_AXES], *(has[:, group] for group in groups)]
    units = (side / np.sqrt((side**2).sum(axis=1, keepdims=True) + 0.5) for side in sides)
    likeness = np.stack([unit @ unit.T for unit in units])
    likeness[2:] = np.sqrt(likeness[2:])

    gaps, distant = _gaps(n)
    by_gap = likeness.reshape(len(sides), -1) @ gaps
    best = np.stack([np.where(own, likeness, -1).max(axis=2) for own in distant], axis=1)
    across = _across(likeness)
    spreads = has[:, is_rare].sum(axis=0)
    return [
        *by_gap.ravel(),
        *(own for f in (np.mean, np.min) for own in f(best, axis=2).ravel()),
        *(own for f in (np.min, np.mean, np.std) for own in f(across, axis=1)),
        *np.sort(np.append(spreads, [0, 0, 0]))[-3:] / n,
        np.sqrt((topics**2).sum(axis=1)).mean(),
        np.log1p(spreads.sum() / n),
    ]


def _across(likeness: Floats) -> Floats:
    """For each boundary, the mean likeness of the few sentences before it to the few after."""
    n = likeness.shape[1]
    sums = np.zeros((len(likeness), n + 1, n + 1))
    sums[:, 1:, 1:] = likeness.cumsum(axis=1).cumsum(axis=2)
    at = np.arange(1, n) if n < 6 else np.arange(2, n - 1)
    low, high = np.maximum(at - _REACH, 0), np.minimum(at + _REACH, n)
    block = sums[:, at, high] - sums[:, low, high] - sums[:, at, at] + sums[:, low, at]
    return block / ((at - low) * (high - at))


@lru_cache(64)
def _gaps(n: int) -> tuple[Floats, list[NDArray[np.bool_]]]:
    """Weights that average the pairs at each distance; and the pairs 1 and 3 or more apart."""
    gap = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    bands = [(1, 1), (2, 2), (3, 4), (5, n)]
    chosen = np.column_stack([((gap >= min(a, n - 1)) & (gap <= b)).ravel() for a, b in bands])
    distant = [gap >= min(least, n // 2) for least in (1, 3)]
    return (chosen / chosen.sum(axis=0)).astype(np.float32), distant
