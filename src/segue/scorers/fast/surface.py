"""What sentences show without a parser: cue words, static vectors, and the words they share.

Every feature is of one sentence or of one pair, so it holds in any order and in any batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from segue.core.arrays import Floats, Ints
from segue.core.lazy import cached_property
from segue.scorers.fast.hashed_words import Hashes, Shape, hash_words, mixed

CUE_BITS, SHARED_BITS = 15, 12
"""Features are hashed into tables of two to the power of so many rows."""
N_MEASURES = 4

_FUNCTION_WORDS = 160
_CUE_WORDS = 3000
_UNMATCHED_WORDS = 9  # the commonest: "the", "of", a comma
_RARITY_EDGES = (400, 1000, 2500, 6000, 14_000)
_PLACE_EDGES = (2, 5, 12)
_CONTEXT_WORDS = 64
_OPENING_WORDS = 4
_STEM_BITS = 36
_LONGEST = 100
_HALF_WEIGHT_RANK = 200


@dataclass(frozen=True)
class Lexicon:
    """Words by falling frequency. One more row of vectors, of zeros, stands for all others."""

    keys: Hashes
    vectors: Floats

    def ranks(self, keys: Hashes) -> Ints:
        rising, rank_at = self._sorted
        distinct, where = np.unique(keys, return_inverse=True)
        found = np.minimum(np.searchsorted(rising, distinct), len(rising) - 1)
        return np.where(rising[found] == distinct, rank_at[found], len(rising))[where]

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


class Pairs(NamedTuple):
    """Features of sentence `left` coming before sentence `right`."""

    left: Ints
    right: Ints
    shared: csr_array
    """Each word in both, by its kind, and by its places and contexts: a grid with no parser."""
    measures: Floats


class Surface:
    """The sentences of any number of documents."""

    def __init__(self, sentences: Sequence[str], lexicon: Lexicon) -> None:
        self._words = words = hash_words(sentences)
        self._lengths = np.diff(words.edges)
        self._owners = np.repeat(np.arange(len(sentences)), self._lengths)
        self._places = np.arange(len(words.keys)) - words.edges[self._owners]
        self._ranks = lexicon.ranks(words.keys)
        # A function word is a kind of its own; other words are told apart by rarity and shape.
        self._kinds = np.where(
            self._ranks < _FUNCTION_WORDS,
            self._ranks,
            _FUNCTION_WORDS + lexicon.rarities[self._ranks] * len(Shape) + words.shapes,
        )
        counts = csr_array(
            (np.ones(len(self._ranks), dtype=np.float32), self._ranks, words.edges),
            shape=(len(sentences), len(lexicon.weighted_vectors)),
        )
        sums = counts @ lexicon.weighted_vectors
        self.topics: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
        self._index_stems()

    def cues(self) -> coo_array:
        """Sentences by hashed cues: common words, endings, and how a sentence opens and closes."""
        words, owners, places, kinds = self._words, self._owners, self._places, self._kinds
        cue = np.where(
            self._ranks < _CUE_WORDS,
            self._ranks,
            _CUE_WORDS + words.endings.astype(np.int64) * len(Shape) + words.shapes,
        )
        before = np.where(places > 0, np.roll(kinds, 1), -1)
        from_end = self._lengths[owners] - 1 - places
        opening, closing = np.flatnonzero(places < _OPENING_WORDS), np.flatnonzero(from_end < 2)
        share = _damping(np.maximum(self._lengths, 1))[owners]
        size = np.round(2 * np.log1p(np.minimum(self._lengths, _LONGEST))).astype(np.int64)
        parts: list[tuple[Ints, Any, tuple[Any, ...]]] = [
            (owners, share, (cue,)),
            (owners, share, (before, kinds)),
            (owners[opening], 0.5, (cue[opening], np.minimum(places[opening], 2))),
            (owners[opening], 0.5, (before[opening], kinds[opening], places[opening] > 1)),
            (owners[closing], 0.5, (kinds[closing], from_end[closing])),
            (np.arange(len(size)), 0.5, (size,)),
        ]
        values = [np.broadcast_to(np.float32(value), len(rows)) for rows, value, _ in parts]
        columns = [_slots(CUE_BITS, number, *part[2]) for number, part in enumerate(parts)]
        rows = np.concatenate([part[0] for part in parts])
        return coo_array(
            (np.concatenate(values), (rows, np.concatenate(columns))),
            shape=(len(size), 1 << CUE_BITS),
        )

    def pairs(self, left: Ints, right: Ints) -> Pairs:
        pair, first, second = self._matches(left, right)
        word, context, place = self._stem_words[second], self._contexts, self._stem_places
        kind = self._kinds[word]
        coarse = np.where(kind < _FUNCTION_WORDS, 0, self._words.shapes[word])
        same_before = self._neighbours[0][first] == self._neighbours[0][second]
        same_after = self._neighbours[1][first] == self._neighbours[1][second]
        columns = [
            _slots(SHARED_BITS, 0, kind, same_before, same_after),
            _slots(SHARED_BITS, 1, coarse, place[first], place[second]),
            _slots(SHARED_BITS, 2, coarse, context[first], same_before),
            _slots(SHARED_BITS, 3, coarse, context[second], same_before),
        ]
        counts = np.bincount(pair, minlength=len(left))
        shared = csr_array(
            (
                np.repeat(_damping(1 + counts), counts * len(columns)),
                np.stack(columns, axis=1).ravel(),
                np.concatenate([[0], np.cumsum(counts)]) * len(columns),
            ),
            shape=(len(left), 1 << SHARED_BITS),
        )
        cosine = np.einsum("ij,ij->i", self.topics[left], self.topics[right])
        shares = (counts / (self._stem_counts[side] + 1) for side in (left, right))
        measures = [cosine, cosine**2, *shares]
        return Pairs(left, right, shared, 3 * np.stack(measures, axis=1, dtype=np.float32))

    def shared_content(self, left: Ints, right: Ints) -> Floats:
        """For each pair, the share of the right sentence's content words that the left one has."""
        is_content = self._ranks[self._stem_words] >= _FUNCTION_WORDS
        owners = self._owners[self._stem_words]
        pair, _, second = self._matches(left, right)
        sizes = np.bincount(owners, is_content, len(self._lengths))
        return np.bincount(pair, is_content[second], len(left)) / np.maximum(sizes[right], 1)

    def _index_stems(self) -> None:
        """Sort the first use of each stem in each sentence, by sentence and then by stem."""
        words = self._words
        usable = np.flatnonzero(self._ranks >= _UNMATCHED_WORDS)
        stems = (words.stems[usable] >> 64 - _STEM_BITS).astype(np.int64)
        self._stems, first = np.unique(
            self._owners[usable] << _STEM_BITS | stems, return_index=True
        )
        self._stem_words = at = usable[first]
        self._stem_edges = np.searchsorted(self._stems, np.arange(len(words.edges)) << _STEM_BITS)
        self._stem_counts = np.diff(self._stem_edges)
        places, lengths = self._places[at], self._lengths[self._owners[at]]
        self._stem_places = np.where(
            (lengths - places < 5) & (places > 4),
            -1,
            np.searchsorted(_PLACE_EDGES, places, "right"),
        )
        after = np.minimum(at + 1, len(words.keys) - 1)
        self._neighbours = (
            np.where(places > 0, words.stems[at - 1], 0),
            np.where(places < lengths - 1, words.stems[after], 0),
        )
        ranks = self._ranks[at - 1]
        context = np.where(ranks < _CONTEXT_WORDS, ranks, _CONTEXT_WORDS + words.shapes[at - 1])
        self._contexts = np.where(places > 0, context, -1)

    def _matches(self, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
        """For each shared stem: its pair, and its entries in the left and the right sentence."""
        counts = self._stem_counts[right]
        second = np.arange(counts.sum()) + np.repeat(
            self._stem_edges[right] - np.cumsum(counts) + counts, counts
        )
        wanted = self._stems[second] + np.repeat((left - right) << _STEM_BITS, counts)
        first = np.minimum(np.searchsorted(self._stems, wanted), len(self._stems) - 1)
        found = np.flatnonzero(self._stems[first] == wanted)
        return np.repeat(np.arange(len(left)), counts)[found], first[found], second[found]


def _damping(counts: Ints) -> Floats:
    """A weight for each of so many features. Their sum stops growing where real sentences do."""
    return (np.sqrt(np.minimum(counts, _LONGEST)) / counts).astype(np.float32)


def _slots(bits: int, feature: int, *values: Ints) -> Ints:
    hashed = mixed(values[0] + (feature + 1 << 24))
    for value in values[1:]:
        hashed = mixed(hashed ^ hashed >> 29 ^ value.astype(np.uint64))
    return (hashed >> 64 - bits).astype(np.int64)
