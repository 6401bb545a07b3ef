"""Topological fields in place of grammatical roles (Cheung & Penn 2010)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from segue.annotation.entity_grid import Grid, grid_from_rows
from segue.annotation.fields import find_fields
from segue.core.document import Document, Token
from segue.languages import Language
from segue.signals.grid.extensions.extension import Extension
from segue.signals.grid.transitions import grid_transitions
from segue.signals.representation import Representation

SYMBOLS = ("-", "X", "PP", "NF", "MF", "VF")
"""Of several in one sentence, the last in this list counts."""


class Fields(Extension):
    name = "fields"

    @classmethod
    def supports(cls, language: Language) -> bool:
        return language.has_fields

    def represent(self, document: Document) -> Representation:
        return grid_transitions(self.grid(document), replace(self.options, salience=0), " (fields)")

    def grid(self, document: Document) -> Grid:
        counts: Counter[str] = Counter()
        rows = []
        for sentence in document.sentences:
            fields = find_fields(sentence.tokens)
            row: dict[str, int] = {}
            for mention in sentence.mentions:
                if mention.entity is not None:
                    head = mention.head
                    symbol = "PP" if _has_preposition(head, sentence.tokens) else fields[head]
                    cell = SYMBOLS.index(symbol if symbol in SYMBOLS else "X")
                    row[mention.entity] = max(row.get(mention.entity, 0), cell)
                    counts[mention.entity] += 1
            rows.append(row)
        return grid_from_rows(rows, counts, SYMBOLS)


def _has_preposition(noun: int, tokens: Sequence[Token]) -> bool:
    """TIGER hangs a noun below its preposition, and Universal Dependencies above it."""
    return tokens[tokens[noun].head].pos == "ADP" or any(
        token.head == noun and token.dep == "case" for token in tokens
    )
