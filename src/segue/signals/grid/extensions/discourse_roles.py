"""The discourse role matrix (Lin, Ng & Kan 2011): sentences by content words.

A cell is a set of roles, held as bits. Those from relations within a sentence are fixed; those
from its neighbours are predicted for whichever neighbours an order gives it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.discourse.parser import SENSES, DiscourseParser, Relations, bundled_arrays
from segue.annotation.entity_grid import Grid, grid_from_rows
from segue.annotation.mentions import CONTENT_WORDS
from segue.core.arrays import Floats, Ints
from segue.core.document import Document
from segue.core.lazy import cached_property
from segue.core.order_tables import distinct_windows
from segue.languages import ENGLISH, Language
from segue.signals.grid.extensions.context import Contextual, with_empty_row, written_windows
from segue.signals.grid.extensions.extension import Extension
from segue.signals.representation import Representation

_SHORT = {"Temporal": "Temp", "Contingency": "Cont", "Comparison": "Comp", "Expansion": "Exp"}
ROLES = (*(f"{_SHORT.get(s, s)}.Arg{side}" for s in SENSES for side in (1, 2)), "nil")
MOST_SEQUENCES = 250
"""Of the 4,728 possible features most never occur, so only the commonest are counted."""
_NIL = len(ROLES) - 1
_PRESENT = 1 << _NIL  # a word that a sentence holds, with or without a role
_ANY = len(ROLES)  # the first place of a sequence of two
_SHAPE = (2, len(ROLES) + 1, len(ROLES), len(ROLES))  # salience, then three roles
_MOST_COUNTED_DOCUMENTS = 300


class DiscourseRoles(Extension):
    name = "discourse-roles"

    @classmethod
    def supports(cls, language: Language) -> bool:
        return language is ENGLISH

    @cached_property
    def _parser(self) -> DiscourseParser:
        return DiscourseParser(self.arrays or bundled_arrays())

    def trained(self, documents: Sequence[Document]) -> list[Self]:
        counts = np.zeros(_SHAPE)
        for document in documents[:: -(-len(documents) // _MOST_COUNTED_DOCUMENTS)]:
            counts += self._matrix(document).sequence_counts()
        counts[:, [_NIL, _ANY], _NIL, _NIL] = 0
        commonest = np.argsort(-counts.ravel(), kind="stable")[:MOST_SEQUENCES]
        sequences = np.stack(np.unravel_index(commonest, _SHAPE), axis=1)
        return [replace(self, arrays=bundled_arrays() | {"sequences": sequences})]

    def represent(self, document: Document) -> Representation:
        return RoleSequences(self._matrix(document), self.arrays["sequences"], self._names)

    def grid(self, document: Document) -> Grid:
        return self._matrix(document).as_written()

    def _matrix(self, document: Document) -> "RoleMatrix":
        return RoleMatrix(document, Relations(document, self._parser), self.options.salience)

    @cached_property
    def _names(self) -> list[str]:
        return [
            f"{'word' if rare else 'salient word'}: {' '.join(ROLES[r] for r in roles if r < _ANY)}"
            for rare, *roles in self.arrays["sequences"].tolist()
        ]


class RoleMatrix:
    def __init__(self, document: Document, relations: Relations, salience: int) -> None:
        self.n, self.relations = len(document), relations
        counts: Counter[str] = Counter()
        rows = []
        for sentence, explicit in zip(document.sentences, relations.explicit, strict=True):
            row: dict[str, int] = {}
            signals = {index for relation in explicit for index in relation.connective}
            for index, token in enumerate(sentence.tokens):
                if token.pos in CONTENT_WORDS and index not in signals:
                    word = token.lemma.casefold()
                    counts[word] += 1
                    row[word] = row.get(word, _PRESENT)
                    for _, sense, arg1, arg2 in explicit:
                        if arg1 is not None:
                            row[word] |= ((index in arg1) | (index in arg2) << 1) << 2 * sense
            rows.append(row)
        self.fixed = grid_from_rows(rows, counts, ())
        self.is_rare = (self.fixed.mention_counts < salience).astype(np.int64)
        self._cells = with_empty_row(self.fixed.cells).astype(np.int64)

    def cells(self, windows: Ints) -> list[csr_array]:
        """For each place of the windows but the outer two: windows by words, as bits."""
        pairs, where = distinct_windows(windows, 2)
        inside = (pairs < self.n).all(axis=1)
        as_first = np.zeros(len(pairs), dtype=np.int64)
        as_first[inside] = 1 << 2 * self.relations.between(pairs[inside])
        links = as_first[where]
        cells = []
        for place in range(1, windows.shape[1] - 1):
            own = self._cells[windows[:, place]]
            added = np.repeat(links[:, place - 1] << 1 | links[:, place], np.diff(own.indptr))
            own.data = (own.data | added) & ~_PRESENT
            own.eliminate_zeros()
            cells.append(own)
        return cells

    def sequences(self, windows: Ints) -> tuple[csr_array, list[Floats]]:
        """How often each distinct triple of cells stands in each window of five sentences.

        With it come each triple's salience and the roles of its three cells, as rows of 0 and 1.
        """
        first, second, third = self.cells(windows)
        codes = (first * _PRESENT + second) * _PRESENT + third
        # Beyond the text there is no cell, not even nil.
        outside = np.repeat(windows[:, 1:3] == self.n, np.diff(codes.indptr), axis=0)
        keys = (codes.data * 2 + self.is_rare[codes.indices]) * 4 + outside @ [2, 1]
        distinct, column = np.unique(keys, return_inverse=True)
        counts = csr_array(
            (np.ones(len(keys)), column, codes.indptr), shape=(len(windows), len(distinct))
        )
        *masks, rare, no_first, no_second = np.unravel_index(distinct, (_PRESENT,) * 3 + (2,) * 3)
        one, two, three = (_roles(mask) for mask in masks)
        one = np.column_stack([one * (1 - no_first)[:, None], np.ones(len(distinct))])
        return counts, [np.eye(2)[rare], one, two * (1 - no_second)[:, None], three]

    def sequence_counts(self) -> Floats:
        """Every sequence's count in the written order."""
        counts, (rare, one, two, three) = self.sequences(written_windows(self.n, 3, 1))
        return np.einsum("u,us,ua,ub,uc->sabc", counts.sum(0), rare, one, two, three, optimize=True)

    def as_written(self) -> Grid:
        if not self.n:
            return self.fixed
        (cells,) = self.cells(written_windows(self.n, 1, 1))
        masks = np.unique(np.append(cells.data, 0))
        cells.data = np.searchsorted(masks, cells.data)
        symbols = ["+".join(ROLES[r] for r in np.flatnonzero(row)) for row in _roles(masks)]
        return replace(self.fixed, cells=cells, symbols=("-", *symbols[1:]))


class RoleSequences(Contextual):
    """The paper divides by the count of all sequences, which varies with the order. Here the
    divisor is the mean number of such words in a sentence, so that the score stays a sum."""

    behind, ahead = 3, 1

    def __init__(self, matrix: RoleMatrix, sequences: Ints, names: Sequence[str]) -> None:
        super().__init__(matrix.n, names)
        self.matrix, self.kept = matrix, sequences
        filled = np.bincount(matrix.is_rare[matrix.fixed.cells.indices], minlength=2)
        self._scale = (self.n / np.maximum(filled, 1))[sequences[:, 0]]

    def features(self, windows: Ints) -> Floats:
        counts, places = self.matrix.sequences(windows)
        holds = self._scale
        for place, kept in zip(places, self.kept.T, strict=True):
            holds = holds * place[:, kept]
        return counts @ holds


def _roles(masks: Ints) -> Floats:
    """Bits -> a column for each of `ROLES`."""
    return np.column_stack([masks[:, None] >> np.arange(_NIL) & 1, masks == 0]).astype(np.float64)
