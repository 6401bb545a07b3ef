"""The entity grid (Barzilay & Lapata 2008): sentences by entities, with a role in each cell."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy.sparse import csr_array

from segue.core.arrays import Ints
from segue.core.document import ROLE_SYMBOLS, Document, Mention, Role
from segue.core.errors import SetupError

Modifiers = Literal["inherit", "other", "drop"]
COREFERENCE = ("none", "oracle", "resolved")
MAX_TRANSITION_LENGTH = 5


@dataclass(frozen=True)
class GridOptions:
    length: int = 3
    """Transitions span from two up to this many sentences."""
    syntax: bool = True
    """Without it, a cell is only present or absent."""
    salience: int = 2
    """Entities with at least this many mentions are counted apart; 0 counts all together."""
    modifiers: Modifiers = "other"
    """A noun that modifies another takes that noun's role, or X, or is no entity."""
    coreference: str = "none"
    """Nouns match by string; or by the written order's chains; or by each order's own."""

    def __post_init__(self) -> None:
        if not 2 <= self.length <= MAX_TRANSITION_LENGTH:
            raise SetupError(f"the transition length must be from 2 to {MAX_TRANSITION_LENGTH}")
        if self.salience < 0:
            raise SetupError("the salience threshold cannot be negative")
        if self.modifiers not in get_args(Modifiers):
            raise SetupError(f"modifiers must be one of {', '.join(get_args(Modifiers))}")
        if self.coreference not in COREFERENCE:
            raise SetupError(
                f"coreference must be one of {', '.join(COREFERENCE)}, not {self.coreference!r}"
            )


@dataclass(frozen=True)
class Grid:
    entities: tuple[str, ...]
    cells: csr_array
    """Sentences by entities, each an index into `symbols`. Sparse, since most are 0: absent."""
    symbols: tuple[str, ...]
    mention_counts: Ints

    def rows(self) -> list[list[str]]:
        return [[self.symbols[cell] for cell in row] for row in self.cells.toarray()]


def build_grid(document: Document, options: GridOptions | None = None) -> Grid:
    """Columns stand in the order of their entities' first mention."""
    options = options or GridOptions()
    counts: Counter[str] = Counter()
    rows = []
    for sentence in document.sentences:
        row: dict[str, int] = {}
        for mention in sentence.mentions:
            if mention.entity is not None and (cell := cell_of(mention, options)):
                row[mention.entity] = max(row.get(mention.entity, 0), cell)
                counts[mention.entity] += 1
        rows.append(row)
    return grid_from_rows(rows, counts, tuple(ROLE_SYMBOLS if options.syntax else ROLE_SYMBOLS[:2]))


def cell_of(mention: Mention, options: GridOptions) -> int:
    if mention.is_modifier and options.modifiers == "drop":
        return Role.ABSENT
    demoted = not options.syntax or (mention.is_modifier and options.modifiers == "other")
    return Role.OTHER if demoted else mention.role


def grid_from_rows(
    rows: list[dict[str, int]], counts: Counter[str], symbols: tuple[str, ...]
) -> Grid:
    """`rows` maps each sentence's entities to their symbols' indices."""
    column_of = {entity: column for column, entity in enumerate(counts)}
    cells = csr_array(
        (
            np.array([cell for row in rows for cell in row.values()], dtype=np.int32),
            np.array([column_of[entity] for row in rows for entity in row], dtype=np.int32),
            np.cumsum([0, *map(len, rows)], dtype=np.int32),
        ),
        shape=(len(rows), len(counts)),
    )
    cells.sort_indices()
    return Grid(tuple(counts), cells, symbols, np.array(list(counts.values()), dtype=np.int64))
