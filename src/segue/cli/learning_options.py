"""Options that `train`, `evaluate` and `grid` share. Their names are those of `segue.train`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

Permutations = Annotated[
    str,
    Option(
        metavar="KIND",
        help="uniform, swaps (Feng & Hirst's Algorithm 1), blocks, given (in the record), "
        "or auto: given or else uniform.",
    ),
]
PermutationCount = Annotated[
    int, Option(min=1, metavar="N", help="Permutations to draw for each text.")
]
Coreference = Annotated[
    str | None,
    Option(
        metavar="HOW",
        help="Grid: none (nouns match by string), resolved (again in each order), or oracle "
        "(the written order's chains, or your own, carried into every shuffle).",
    ),
]


@dataclass(frozen=True)
class GridOptions:
    """How a text becomes an entity grid. None leaves the choice to the model."""

    syntax: Annotated[
        bool | None,
        Option(
            "--syntax/--no-syntax",
            help="Grid: roles in the cells, or only presence.",
            show_default=False,
        ),
    ] = None
    modifiers: Annotated[
        str | None,
        Option(
            metavar="RULE",
            help="Grid: a noun that modifies another gets X (other), "
            "that noun's role (inherit), or no cell (drop).",
        ),
    ] = None
    coreference: Coreference = None


@dataclass(frozen=True)
class RatingOptions:
    """Where people's ratings and preferences are found."""

    pairs: Annotated[
        Path | None,
        Option(metavar="FILE", help='Preferences, as JSON Lines of {"better": ID, "worse": ID}.'),
    ] = None
    rating_field: Annotated[
        str, Option(metavar="NAME", help="The key or column that holds the rating.")
    ] = "rating"
    cluster_field: Annotated[
        str, Option(metavar="NAME", help="The key or column that tells which texts share a topic.")
    ] = "cluster"
