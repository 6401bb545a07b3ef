"""The entity grid's transition shares, and the entity graph."""

from itertools import product

import numpy as np

from segue.annotation.entity_grid import GridOptions, build_grid
from segue.cohesion.lexical import Values
from segue.core.document import Document, Role
from segue.signals.grid.transitions import grid_transitions
from segue.signals.similarity import entity_graph

_OPTIONS = GridOptions(length=2, salience=0)
_COLUMNS = (
    *(f"grid_{a.name}_to_{b.name}".lower() for a, b in product(Role, repeat=2)),
    "entity_graph",
)


def entity_indices(document: Document) -> Values:
    grid = build_grid(document, _OPTIONS)
    if len(document) < 2 or not grid.entities:
        return dict.fromkeys(_COLUMNS)
    written = np.arange(len(document))[None]
    features = grid_transitions(grid, _OPTIONS), entity_graph(document)
    values = np.concatenate([each.vectors(written)[0] for each in features])
    # "Absent throughout" is found by subtraction, and may come out a hair under 0.
    return dict(zip(_COLUMNS, values.clip(min=0).tolist(), strict=True))
