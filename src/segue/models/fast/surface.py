"""What sentences show without a parser: cue words, static vectors, and the words they share.

Every feature is of one sentence or of one pair, so it holds in any order and in any batch.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from segue.core.arrays import Floats, Ints
from segue.models.fast.wording import FUNCTION_WORDS, STEM_BITS, Wording, slots

CUE_BITS, SHARED_BITS = 15, 12
"""Features are hashed into tables of two to the power of so many rows."""
N_MEASURES = 5

_PLACE_EDGES = (2, 5, 12)
_SPREAD_EDGES = (0.3, 0.45, 0.65)  # shares of a document's sentences
_LEAST_SPREAD = 0.05
_CONTEXT_WORDS = 64
_OPENING_WORDS = 4
_LONGEST = 100


class Pairs(NamedTuple):
    """Features of sentence `left` coming before sentence `right`, in one document."""

    left: Ints
    right: Ints
    shared: csr_array
    """Each word in both, by its kind, and by its places and contexts: a grid with no parser."""
    measures: Floats


class Surface:
    """The sentences of any number of documents.

    The first `version` sees neither years nor how widely a word is spread over its document.
    """

    def __init__(self, wording: Wording, version: int) -> None:
        self.wording, self._is_first = wording, version == 1
        uses, n_sentences = wording.uses, len(wording.lengths)
        self._stem_counts = np.bincount(wording.sentences[uses.words], minlength=n_sentences)
        # Only a stem that recurs can be shared. They are sorted by sentence, and then by stem.
        recurring = np.flatnonzero(uses.spreads > 1)
        keys = wording.sentences[uses.words[recurring]] << STEM_BITS | uses.stems[recurring]
        by_key = np.argsort(keys)
        self._stems, recurring = keys[by_key], recurring[by_key]
        self._stem_edges = np.searchsorted(self._stems, np.arange(n_sentences + 1) << STEM_BITS)
        self._stem_words = at = uses.words[recurring]
        spreads = uses.spreads[recurring]
        self._shares = spreads / wording.sizes[wording.texts[at]]
        self._spreads = np.searchsorted(_SPREAD_EDGES, self._shares) * (spreads > 2)
        self._describe_stems()

    def cues(self) -> coo_array:
        """Sentences by hashed cues: common words, endings, and how a sentence opens and closes."""
        wording = self.wording
        owners, places, kinds, cue = wording.sentences, wording.places, wording.kinds, wording.cues
        before, lengths = wording.before(kinds), wording.lengths
        from_end = lengths[owners] - 1 - places
        opening, closing = np.flatnonzero(places < _OPENING_WORDS), np.flatnonzero(from_end < 2)
        share = damping(np.maximum(lengths, 1))[owners]
        size = np.round(2 * np.log1p(np.minimum(lengths, _LONGEST))).astype(np.int64)
        if not self._is_first:
            kinds = kinds.copy()
            recurs = (self._shares > _LEAST_SPREAD) * (1 + (self._spreads > 1))
            kinds[self._stem_words] += recurs << 12
        parts: list[tuple[Ints, Any, tuple[Any, ...]]] = [
            (owners, share, (cue,)),
            (owners, share, (before, kinds)),
            (owners[opening], 0.5, (cue[opening], np.minimum(places[opening], 2))),
            (owners[opening], 0.5, (before[opening], kinds[opening], places[opening] > 1)),
            (owners[closing], 0.5, (kinds[closing], from_end[closing])),
            (np.arange(len(size)), 0.5, (size,)),
        ]
        values = [np.broadcast_to(np.float32(value), len(rows)) for rows, value, _ in parts]
        columns = [slots(CUE_BITS, number, *part[2]) for number, part in enumerate(parts)]
        rows = np.concatenate([part[0] for part in parts])
        return coo_array(
            (np.concatenate(values), (rows, np.concatenate(columns))),
            shape=(len(size), 1 << CUE_BITS),
        )

    def pairs(self, left: Ints, right: Ints) -> Pairs:
        wording, (pair, first, second) = self.wording, self._matches(left, right)
        word, context, place = self._stem_words[second], self._contexts, self._stem_places
        kind = wording.kinds[word]
        coarse = np.where(kind < FUNCTION_WORDS, 0, wording.words.shapes[word])
        if not self._is_first:
            kind, coarse = (own + (self._spreads[second] << 12) for own in (kind, coarse))
        same_before = self._neighbours[0][first] == self._neighbours[0][second]
        same_after = self._neighbours[1][first] == self._neighbours[1][second]
        columns = [
            slots(SHARED_BITS, 0, kind, same_before, same_after),
            slots(SHARED_BITS, 1, coarse, place[first], place[second]),
            slots(SHARED_BITS, 2, coarse, context[first], same_before),
            slots(SHARED_BITS, 3, coarse, context[second], same_before),
        ]
        counts = np.bincount(pair, minlength=len(left))
        shared = csr_array(
            (
                np.repeat(damping(1 + counts), counts * len(columns)),
                np.stack(columns, axis=1).ravel(),
                np.concatenate([[0], np.cumsum(counts)]) * len(columns),
            ),
            shape=(len(left), 1 << SHARED_BITS),
        )
        cosine = np.einsum("ij,ij->i", wording.topics[left], wording.topics[right])
        shares = (counts / (self._stem_counts[side] + 1) for side in (left, right))
        measures = [cosine, cosine**2, *shares]
        if not self._is_first:
            earlier, later = wording.years[left], wording.years[right]
            measures.append(np.sign(later - earlier) * (np.minimum(earlier, later) > 0))
        return Pairs(left, right, shared, 3 * np.stack(measures, axis=1, dtype=np.float32))

    def shared_content(self, left: Ints, right: Ints) -> Floats:
        """For each pair, the share of the right sentence's content words that the left one has."""
        wording, (pair, _, second) = self.wording, self._matches(left, right)
        is_content, used = wording.ranks >= FUNCTION_WORDS, wording.uses.words
        sizes = np.bincount(wording.sentences[used], is_content[used], len(wording.lengths))
        counts = np.bincount(pair, is_content[self._stem_words[second]], len(left))
        return counts / np.maximum(sizes[right], 1)

    def _describe_stems(self) -> None:
        wording, words, at = self.wording, self.wording.words, self._stem_words
        places, lengths = wording.places[at], wording.lengths[wording.sentences[at]]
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
        ranks = wording.ranks[at - 1]
        context = np.where(ranks < _CONTEXT_WORDS, ranks, _CONTEXT_WORDS + words.shapes[at - 1])
        self._contexts = np.where(places > 0, context, -1)

    def _matches(self, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
        """For each shared stem: its pair, and its entries in the left and the right sentence."""
        counts = self._stem_edges[right + 1] - self._stem_edges[right]
        second = np.arange(counts.sum()) + np.repeat(
            self._stem_edges[right] - np.cumsum(counts) + counts, counts
        )
        wanted = self._stems[second] + np.repeat((left - right) << STEM_BITS, counts)
        first = np.minimum(np.searchsorted(self._stems, wanted), len(self._stems) - 1)
        found = np.flatnonzero(self._stems[first] == wanted)
        return np.repeat(np.arange(len(left)), counts)[found], first[found], second[found]


def damping(counts: Ints) -> Floats:
    """A weight for each of so many features. Their sum stops growing where real sentences do."""
    return (np.sqrt(np.minimum(counts, _LONGEST)) / counts).astype(np.float32)
