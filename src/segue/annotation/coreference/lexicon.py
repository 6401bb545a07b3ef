"""Profiles -> the network's input, through the cues and words that the resolver knows."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.coreference.profiles import Profile
from segue.core.arrays import Arrays, Floats

_UNKNOWN_GENDER = (0.25, 0.25, 0.5)


class Meanings(NamedTuple):
    """A row for each mention."""

    head: Floats
    """A unit vector, or zero for an unknown word."""
    gender: Floats
    """The chances that it is a he, a she or an it."""


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
        self._column_of = {cue: column for column, cue in enumerate(arrays["cues"].tolist())}
        self._row_of = {word: row for row, word in enumerate(arrays["words"].tolist())}
        # The last row stands for every unknown word.
        vectors = np.pad(arrays["word_vectors"], ((0, 1), (0, 0))).astype(np.float32)
        self._vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)
        self._genders = np.vstack([arrays["word_genders"] / 100, _UNKNOWN_GENDER], dtype=np.float32)

    def cues(self, profiles: Sequence[Profile]) -> csr_array:
        cues = [profile.cues for profile in profiles]
        columns = np.fromiter(map(self._column_of.get, chain(*cues), repeat(-1)), np.int32)
        is_known = columns >= 0
        edges = np.append(0, np.cumsum(is_known))[np.cumsum([0, *map(len, cues)])]
        return csr_array(
            (np.ones(edges[-1], np.float32), columns[is_known], edges),
            shape=(len(profiles), len(self._column_of)),
        )

    def gender(self, word: str) -> Floats:
        """The chances that it is a he, a she or an it."""
        return self._genders[self._row_of.get(word, -1)]

    def meanings(self, profiles: Sequence[Profile]) -> Meanings:
        """A name's head tells whether it is a person's, and its first word tells the sex."""
        head, first = np.array([[self._row_of.get(w, -1) for w in p.words] for p in profiles]).T
        is_thing = self._genders[np.where(head < 0, first, head), 2:]
        sexes = self._genders[first, :2] + 1e-3
        persons = (1 - is_thing) * sexes / sexes.sum(axis=1, keepdims=True)
        return Meanings(self._vectors[head], np.hstack([persons, is_thing]))
