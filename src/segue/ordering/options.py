"""The options of ordering, checked once for the library and the command line."""

from dataclasses import dataclass

from segue.core.errors import SetupError, check_choice
from segue.core.limits import MAX_ORDERS

METHODS = ("auto", "model", "historical", "majority", "probabilistic", "chronological")


@dataclass(frozen=True)
class OrderOptions:
    method: str = "auto"
    first: int | None = None
    last: int | None = None
    best: int = 1
    paragraphs: bool = False

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        if not 1 <= self.best <= MAX_ORDERS:
            raise SetupError(f"the number of best orders must be from 1 to {MAX_ORDERS}")
