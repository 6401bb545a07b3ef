"""Mention ranking with best-first linking, after Ng & Cardie 2002.

A small network scores each pair of mentions once, for every band of distance. Resolving an order
is then a matter of look-ups: each mention takes its best candidate, if that beats having none.
"""

from functools import cache
from pathlib import Path

import numpy as np

from segue.annotation.coreference.candidates import RANK_BANDS, Candidates, MentionStream, read_in
from segue.annotation.coreference.lexicon import Lexicon
from segue.annotation.coreference.pairs import PairFeatures
from segue.annotation.coreference.profiles import profiles_of
from segue.core.arrays import Arrays, Floats, Ints
from segue.core.document import Document
from segue.core.lazy import cached_property
from segue.languages import Language

BUNDLED = Path(__file__).parent / "bundled"
_STORED_PREFIX = "resolver."
_MENTIONS_AT_ONCE = 512
_MOST_TABLED_MENTIONS = 400


class Resolver:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.lexicon = Lexicon(arrays)
        self.weights = {k: v.astype(np.float32) for k, v in arrays.items() if v.dtype.kind == "f"}

    def to_store(self) -> Arrays:
        """A model keeps the resolver that it was trained with, among its own arrays."""
        return {_STORED_PREFIX + name: array for name, array in self.arrays.items()}


def find_resolver(language: Language, stored: Arrays) -> Resolver | None:
    """The one among a model's arrays, or else the language's bundled one, if it has one."""
    names = [name for name in stored if name.startswith(_STORED_PREFIX)]
    own = {name.removeprefix(_STORED_PREFIX): stored[name] for name in names}
    return Resolver(own) if own else bundled_resolver(language)


@cache
def bundled_resolver(language: Language) -> Resolver | None:
    if not (path := BUNDLED / f"{language.code}.npz").is_file():
        return None
    with np.load(path, allow_pickle=False) as arrays:
        return Resolver(dict(arrays))


class Antecedents:
    """One parsed document, ready to be resolved in any order of its sentences."""

    def __init__(self, resolver: Resolver, document: Document) -> None:
        self._weights = resolver.weights
        self._counts = np.array([len(s.mentions) for s in document.sentences], dtype=np.int64)
        # A grid read from a file has mentions but no words, and so nothing to resolve.
        has_words = all(s.tokens or not s.mentions for s in document.sentences)
        profiles = [p for s in document.sentences if has_words for p in profiles_of(s)]
        self._size = len(profiles)
        if not profiles:
            return
        meanings = resolver.lexicon.meanings(profiles)
        sentence_of = np.repeat(np.arange(len(document)), self._counts)
        self._pairs = PairFeatures(profiles, sentence_of, meanings)
        states = resolver.lexicon.cues(profiles) @ self._weights["cue"]
        states += np.hstack(meanings) @ self._weights["meaning"]
        states = np.maximum(states, 0)
        self._as_anaphor = states @ self._weights["anaphor"] + self._weights["bias"]
        self._as_antecedent = states @ self._weights["antecedent"]
        self._new = states @ self._weights["new"] + self._weights["threshold"]

    def link(self, orders: Ints) -> tuple[MentionStream, Ints]:
        """The reading of the orders, and each step's antecedent: an earlier step, or itself."""
        reading = read_in(orders, self._counts)
        links = np.arange(len(reading.mention))
        if not self._size:
            return reading, links
        candidates = Candidates(reading, self._pairs.heads)
        is_tabled = self._size <= _MOST_TABLED_MENTIONS and len(links) > 8 * self._size
        for start in range(0, len(links), _MENTIONS_AT_ONCE):
            steps = np.arange(start, min(len(links), start + _MENTIONS_AT_ONCE))
            earlier, sentence_bands = candidates.of(steps)
            anaphors, antecedents = reading.mention[steps], reading.mention[earlier]
            if is_tabled:
                table, rows = self._table, anaphors[:, None] * self._size + antecedents
            else:
                valid = earlier >= 0
                valid[0, 0] = True  # so that the table has a row for the others to point at
                table = self._scores(np.repeat(anaphors, valid.sum(axis=1)), antecedents[valid])
                rows = np.cumsum(valid).reshape(valid.shape) - 1
            scores = table[rows, sentence_bands] + table[rows, RANK_BANDS]
            scores[earlier < 0] = -np.inf
            best = np.arange(len(steps)), scores.argmax(axis=1)
            links[steps] = np.where(scores[best] > self._new[anaphors], earlier[best], steps)
        return reading, links

    @cached_property
    def _table(self) -> Floats:
        return self._scores(*np.indices((self._size, self._size)).reshape(2, -1))

    def _scores(self, anaphors: Ints, antecedents: Ints) -> Floats:
        """Pairs by bands of distance."""
        hidden = self._pairs.of(anaphors, antecedents) @ self._weights["pair"]
        hidden += self._as_anaphor[anaphors]
        hidden += self._as_antecedent[antecedents]
        return np.maximum(hidden, 0, out=hidden) @ self._weights["band"]


def first_mentions(links: Ints) -> Ints:
    """For each step, the step that opens its chain."""
    while not np.array_equal(further := links[links], links):
        links = further
    return links
