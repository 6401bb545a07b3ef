"""The words of a batch of documents, as arrays with one entry for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from segue.core.arrays import Floats, Ints
from segue.core.lazy import cached_property
from segue.models.fast.hashed_words import Hashes, Shape, hash_words, mixed

Texts = Sequence[Sequence[str]]
"""Documents, each as its sentences."""

FUNCTION_WORDS = 160
STEM_BITS = 36
_PLACE_BITS = 63 - STEM_BITS
_CUE_WORDS = 3000
_UNMATCHED_WORDS = 9  # the commonest: "the", "of", a comma
_RARITY_EDGES = (400, 1000, 2500, 6000, 14_000)
_HALF_WEIGHT_RANK = 200
_SLOT_BITS = 18


@dataclass(frozen=True)
class Lexicon:
    """Words by falling frequency. One more row of vectors, of zeros, stands for all others."""

    keys: Hashes
    vectors: Floats

    def ranks(self, keys: Hashes) -> Ints:
        """Most words are found in a hash table, and the rest by a binary search."""
        ranks = self._rank_in_slot[_slot(keys)]
        missed = np.flatnonzero(self.keys[ranks] != keys)
        rising, rank_at = self._sorted
        found = np.minimum(np.searchsorted(rising, keys[missed]), len(rising) - 1)
        ranks[missed] = np.where(rising[found] == keys[missed], rank_at[found], len(rising))
        return ranks

    @cached_property
    def weighted_vectors(self) -> Floats:
        """Common words say little of a topic."""
        ranks = np.arange(len(self.keys))[:, None]
        weighted = self.vectors * (ranks / (ranks + _HALF_WEIGHT_RANK))
        return np.vstack([weighted, np.zeros_like(weighted[:1])], dtype=np.float32)

    @cached_property
    def rarities(self) -> Ints:
        return np.searchsorted([*_RARITY_EDGES, len(self.keys) - 1], np.arange(len(self.keys) + 1))

    @cached_property
    def _sorted(self) -> tuple[Hashes, Ints]:
        rank_at = np.argsort(self.keys)
        return self.keys[rank_at], rank_at

    @cached_property
    def _rank_in_slot(self) -> Ints:
        table = np.zeros(1 << _SLOT_BITS, dtype=np.int64)
        slots, commonest = np.unique(_slot(self.keys), return_index=True)
        table[slots] = commonest
        return table


class Uses(NamedTuple):
    """The first use of each stem in each sentence."""

    words: Ints
    stems: Ints
    spreads: Ints
    """How many sentences of its document have the stem."""


class Wording:
    """Nothing here depends on the order of a document's sentences, or on the other documents."""

    def __init__(self, texts: Texts, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.words = words = hash_words([sentence for text in texts for sentence in text])
        self.sizes = np.array(list(map(len, texts)), dtype=np.int64)
        """Of each document, in sentences."""
        self.lengths = np.diff(words.edges)
        """Of each sentence, in words."""
        self.text_of_sentence = np.repeat(np.arange(len(texts)), self.sizes)
        self.sentences = np.repeat(np.arange(len(self.lengths)), self.lengths)
        self.texts = self.text_of_sentence[self.sentences]
        self.places = np.arange(len(words.keys)) - words.edges[self.sentences]
        self.ranks = ranks = lexicon.ranks(words.keys)
        self.kinds = np.where(
            ranks < FUNCTION_WORDS,
            ranks,
            FUNCTION_WORDS + lexicon.rarities[ranks] * len(Shape) + words.shapes,
        )
        """A function word is a kind of its own; other words are told apart by rarity and shape."""
        self.cues = np.where(
            ranks < _CUE_WORDS,
            ranks,
            _CUE_WORDS + words.endings.astype(np.int64) * len(Shape) + words.shapes,
        )
        """A common word is a cue of its own; other words are told apart by ending and shape."""
        self._firsts = words.edges[:-1][self.lengths > 0]

    def before(self, values: Ints) -> Ints:
        """For each word, the value of the one before it in its sentence, or -1."""
        shifted = np.roll(values, 1)
        shifted[self._firsts] = -1
        return shifted

    @cached_property
    def topics(self) -> Floats:
        """A unit vector for each sentence."""
        vectors = self.lexicon.weighted_vectors
        ones = np.ones(len(self.ranks), dtype=np.float32)
        counts = csr_array((ones, self.ranks, self.words.edges), (len(self.lengths), len(vectors)))
        sums = counts @ vectors
        return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)

    @cached_property
    def years(self) -> Ints:
        """For each sentence, its highest number of four digits as `Words` gives it, or 0."""
        at, years = np.flatnonzero(self.words.numerals), np.zeros(len(self.lengths), np.int64)
        np.maximum.at(years, self.sentences[at], self.words.numerals[at])
        return years

    @cached_property
    def uses(self) -> Uses:
        usable = np.flatnonzero(self.ranks >= _UNMATCHED_WORDS)
        stems, words = by_hash(self.words.stems[usable], usable)
        first = starts_a_run(stems, self.sentences[words])
        stems, words = stems[first], words[first]
        spreads = run_lengths(starts_a_run(stems, self.texts[words]))
        return Uses(words, stems, np.repeat(spreads, spreads))


def by_hash(hashes: Hashes, places: Ints) -> tuple[Ints, Ints]:
    """Shortened hashes and their places, sorted. As one number they sort many times as fast."""
    both = np.sort((hashes >> 64 - STEM_BITS).astype(np.int64) << _PLACE_BITS | places)
    return both >> _PLACE_BITS, both & (1 << _PLACE_BITS) - 1


def starts_a_run(first: Ints, second: Ints) -> Ints:
    """The places at which either array changes its value."""
    changes = np.ones(len(first), dtype=bool)
    changes[1:] = (first[1:] != first[:-1]) | (second[1:] != second[:-1])
    return changes


def run_lengths(starts: Ints) -> Ints:
    return np.diff(np.flatnonzero(starts), append=len(starts))


def slots(bits: int, feature: int, *values: Ints) -> Ints:
    """Hashes a feature's values into a table of two to the power of `bits` rows."""
    hashed = mixed(values[0] + (feature + 1 << 24))
    for value in values[1:]:
        hashed = mixed(hashed ^ hashed >> 29 ^ value.astype(np.uint64))
    return (hashed >> 64 - bits).view(np.int64)


def _slot(keys: Hashes) -> Ints:
    return (mixed(keys) >> 64 - _SLOT_BITS).view(np.int64)
