"""Options that training and evaluation share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Coreference = Annotated[
    str | None,
    Option(
        metavar="HOW",
        help="Grid: none (nouns match by string), resolved (again in each order), or oracle "
        "(the written order's chains, or your own, carried into every shuffle).",
    ),
]
Pairs = Annotated[
    Path | None,
    Option(metavar="FILE", help='Preferences, as JSON Lines of {"better": ID, "worse": ID}.'),
]
RatingField = Annotated[
    str, Option(metavar="NAME", help="The key or column that holds the rating.")
]
ClusterField = Annotated[
    str, Option(metavar="NAME", help="The key or column that tells which texts share a topic.")
]
