"""A grid whose columns are merged by meaning (Filippova & Strube 2007)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from segue.annotation.entity_grid import Grid, build_grid, grid_from_rows
from segue.annotation.word_vectors import vectors_row, word_vectors
from segue.core.arrays import Floats
from segue.core.document import Document
from segue.pretrained.rows import Pretrained
from segue.signals.grid.extensions.extension import Extension
from segue.signals.grid.transitions import grid_transitions
from segue.signals.representation import Representation

THRESHOLDS = (0.5, 0.3, 0.4, 0.6, 0.8)
"""The cosines to choose among. The first holds until one is chosen."""
_MOST_LEADERS = 1000  # keeps the time in line with a long text's length
_NAMED_MEMBERS = 3


class RelatedEntities(Extension):
    name = "related-entities"

    @property
    def pretrained(self) -> Pretrained:
        return vectors_row(self.language)

    def trained(self, documents: Sequence[Document]) -> list[Self]:
        return [replace(self, arrays={"threshold": np.array(value)}) for value in THRESHOLDS]

    def represent(self, document: Document) -> Representation:
        return grid_transitions(self.grid(document), self.options, " (related)")

    def grid(self, document: Document) -> Grid:
        plain = build_grid(document, self.options)
        # In the paper an entity joins an earlier one, which would give the true order away.
        ranked = sorted(
            range(len(plain.entities)), key=lambda c: (-plain.mention_counts[c], plain.entities[c])
        )
        vectors = word_vectors([plain.entities[c] for c in ranked], self.language)
        names: dict[int, str] = {}
        for group in related_groups(vectors, float(self.arrays.get("threshold", THRESHOLDS[0]))):
            members = [plain.entities[ranked[place]] for place in group]
            name = "/".join(members[:_NAMED_MEMBERS]) + "/…" * (len(members) > _NAMED_MEMBERS)
            names |= {ranked[place]: name for place in group}
        counts: Counter[str] = Counter()
        for column, count in enumerate(plain.mention_counts.tolist()):
            counts[names[column]] += count
        rows: list[dict[str, int]] = [{} for _ in document.sentences]
        filled = plain.cells.tocoo()
        for row, column, cell in zip(*filled.coords, filled.data, strict=True):
            rows[row][names[column]] = max(rows[row].get(names[column], 0), cell)
        return grid_from_rows(rows, counts, plain.symbols)


def related_groups(vectors: Floats, threshold: float) -> list[list[int]]:
    """Each row in turn joins the group whose first row is closest, or else starts its own."""
    groups: list[list[int]] = []
    leaders = np.zeros((min(len(vectors), _MOST_LEADERS), vectors.shape[1]), dtype=vectors.dtype)
    for index, vector in enumerate(vectors):
        cosines = leaders[: len(groups)] @ vector
        if groups and cosines.max() > threshold:
            groups[cosines.argmax()].append(index)
        else:
            leaders[len(groups) : len(groups) + 1] = vector
            groups.append([index])
    return groups
