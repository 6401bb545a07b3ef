"""The options of ordering, checked once for the library and the command line."""

from dataclasses import dataclass

from segue.core.errors import SetupError, check_choice
from segue.core.limits import MAX_ORDERS

MOST_EFFORT = 20
METHODS = ("auto", "model", "historical", "majority", "probabilistic", "chronological")


@dataclass(frozen=True)
class OrderOptions:
    method: str = "auto"
    first: int | None = None
    last: int | None = None
    best: int = 1
    paragraphs: bool = False
    effort: float = 1
    """How much a language model may read. At 0 the light tables decide alone."""

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        if not 0 <= self.effort <= MOST_EFFORT:
            raise SetupError(f"the effort must be from 0 to {MOST_EFFORT}")
        if not 1 <= self.best <= MAX_ORDERS:
            raise SetupError(f"the number of best orders must be from 1 to {MAX_ORDERS}")
