"""Cues that a grid of nouns cannot see: how a text opens, and what else neighbours share.

They come from the language's word lists, the parse and word vectors. No word has a weight of its
own, so what is learned carries over to other topics.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.entity_grid import Grid, grid_from_rows
from segue.annotation.mentions import CONTENT_WORDS
from segue.annotation.word_vectors import unit_rows, vectors_row, word_vectors
from segue.core.arrays import Floats, Ints
from segue.core.document import Document, Token
from segue.core.lazy import cached_property
from segue.core.limits import MAX_SENTENCES_TO_ORDER
from segue.languages import Language
from segue.pretrained.rows import Pretrained
from segue.signals.grid.extensions.context import Contextual
from segue.signals.grid.extensions.extension import Extension
from segue.signals.grid.extensions.first_mentions import FirstMentions
from segue.signals.grid.extensions.marks import (
    AGREEMENTS,
    ENDINGS,
    MANNERS,
    MARKS,
    agreements,
    find_marks,
)
from segue.signals.representation import Joined, Representation

_SHARED = ("words", "word parts", "function words", "word parts at its start")
_LIKENESS = (*(f"shared {what}" for what in _SHARED), "likeness of meaning", "likeness of topic")
_NAMES = (
    *_LIKENESS,
    "pronoun agrees with a noun before",
    "pronoun agrees with the subject before",
    *(f"both have: {manner}" for manner in MANNERS),
    *(f"{name}, two sentences back" for name in _LIKENESS),
    *(f"opening, {mark}" for mark in MARKS),
    "opening, length",
    *(f"after {ending}" for ending in ENDINGS),
)
_PART_LENGTH = 5  # characters: enough to find "Schule" in "Grundschule"
Rows: TypeAlias = csr_array | Floats


class Cues(Extension):
    name = "cues"

    @property
    def pretrained(self) -> Pretrained:
        return vectors_row(self.language)

    def represent(self, document: Document) -> Representation:
        return Joined([Neighbours(document, self.language), FirstMentions(document, self.language)])

    def grid(self, document: Document) -> Grid:
        rows = [dict.fromkeys(sorted(find_marks(s, self.language)), 1) for s in document.sentences]
        return grid_from_rows(rows, Counter(mark for row in rows for mark in row), ("-", "X"))


class Neighbours(Contextual):
    reasons = dict.fromkeys(
        ["likeness of meaning", "likeness of topic"], "its topic differs from the sentence before"
    ) | {
        f"opening, {mark}": "the text opens by pointing back at nothing"
        for mark in MARKS
        if mark.startswith(("leading", "pronoun"))
    }

    def __init__(self, document: Document, language: Language) -> None:
        super().__init__(len(document), _NAMES)
        tokens = [*(sentence.tokens for sentence in document.sentences), ()]
        marks = [*(find_marks(sentence, language) for sentence in document.sentences), set()]
        classes = [*(agreements(s, language) for s in document.sentences), (set(),) * 3]
        wanted, offered, subjects = (_table(own, AGREEMENTS) for own in zip(*classes, strict=True))
        manners = np.hsplit(_table(marks, MANNERS), len(MANNERS))
        self._sides: list[tuple[Rows, Rows]] = [
            *_likeness_sides(tokens, language),
            (offered, wanted),
            (subjects, wanted),
            *zip(manners, manners, strict=True),
        ]
        self._endings = _table(marks, ENDINGS)
        lengths = np.log1p([len(own) for own in tokens]) / 2
        opening = np.column_stack([_table(marks, MARKS), lengths])
        self._opening = opening - opening[:-1].sum(axis=0) / max(self.n, 1)

    def features(self, windows: Ints) -> Floats:
        two_back, before, own = windows.T
        skipping = self._products(two_back, own)[:, : len(_LIKENESS)]
        opening = self._opening[own] * (before == self.n)[:, None]
        return np.hstack([self._products(before, own), skipping, opening, self._endings[before]])

    def _products(self, first: Ints, second: Ints) -> Floats:
        """For each pair of sides, the first sentence's row times the second's."""
        if self.n <= MAX_SENTENCES_TO_ORDER:
            products = self._all_products[first, second]
        else:
            products = np.column_stack([(a[first] * b[second]).sum(1) for a, b in self._sides])
        # The first shared word says more than the fifth.
        products[:, : len(_SHARED)] = np.sqrt(products[:, : len(_SHARED)])
        return products

    @cached_property
    def _all_products(self) -> Floats:
        tables = (a @ b.T for a, b in self._sides)
        return np.stack([t if isinstance(t, np.ndarray) else t.toarray() for t in tables], axis=-1)


def _likeness_sides(
    tokens: Sequence[Sequence[Token]], language: Language
) -> list[tuple[Rows, Rows]]:
    """For each of `_LIKENESS`, unit rows for an earlier sentence and for a later one."""
    n = len(tokens)
    content = [_content(own) for own in tokens]
    starts = [_content(own[: max(3, len(own) // 3)]) for own in tokens]
    words, vocabulary = _bags(content, n)
    parts, _ = _bags([_parts(own) for own in (*content, *starts)], n)
    function_words, _ = _bags(
        [[t.text.lower() for t in own if t.pos not in CONTENT_WORDS] for own in tokens], n
    )
    meaning = unit_rows(words @ word_vectors(vocabulary, language))
    topic = unit_rows(
        (meaning - meaning.sum(axis=0) / max(n - 1, 1)) * meaning.any(1, keepdims=True)
    )
    earlier = [words, parts[:n], function_words, parts[:n], meaning, topic]
    later = [words, parts[:n], function_words, parts[n:], meaning, topic]
    return list(zip(earlier, later, strict=True))


def _content(tokens: Sequence[Token]) -> list[str]:
    return [token.lemma.lower() for token in tokens if token.pos in CONTENT_WORDS]


def _parts(words: Sequence[str]) -> list[str]:
    return [f"<{w}>"[at : at + _PART_LENGTH] for w in words for at in range(max(1, len(w) - 2))]


def _bags(bags: Sequence[Sequence[str]], n: int) -> tuple[csr_array, list[str]]:
    """A unit row for each bag, in which an item weighs more the fewer of the first n hold it."""
    column_of: dict[str, int] = {}
    rows = [sorted({column_of.setdefault(item, len(column_of)) for item in bag}) for bag in bags]
    columns = np.array([column for row in rows for column in row], dtype=np.int64)
    edges = np.cumsum([0, *map(len, rows)])
    weights = np.log(n / np.bincount(columns[: edges[n]]))[columns]
    owner = np.repeat(np.arange(len(rows)), np.diff(edges))
    weights /= np.sqrt(np.bincount(owner, weights**2))[owner]
    return csr_array((weights, columns, edges), (len(rows), len(column_of))), list(column_of)


def _table(found: Sequence[Collection[str]], names: Sequence[str]) -> Floats:
    return np.array([[name in own for name in names] for own in found], dtype=np.float64)
