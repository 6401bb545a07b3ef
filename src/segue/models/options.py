"""The options of ordering and training, checked once for the library and the command line."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from segue.errors import SetupError
from segue.learning.dissimilarity import METRICS
from segue.learning.multiple_ranks import SOURCE_SHARE
from segue.learning.permutations import KINDS
from segue.limits import MAX_ORDERS

METHODS = ("auto", "model", "historical", "majority", "probabilistic", "chronological")


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise SetupError(f"{option} must be one of {', '.join(choices)}, not {value!r}")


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


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """Ranks, metric and cost are chosen by cross-validation if None; the rest are the base's."""

    ranks: str | int | None = None
    metric: str | None = None
    cost: float | None = None
    source_share: float | None = SOURCE_SHARE
    permutations: str = "auto"
    n_permutations: int = 50
    seed: int = 0
    length: int | None = None
    syntax: bool | None = None
    salience: int | None = None
    modifiers: str | None = None

    def __post_init__(self) -> None:
        strata = isinstance(self.ranks, int) and self.ranks >= 2
        if not strata and self.ranks not in (None, "standard", "raw"):
            raise SetupError(f"ranks must be standard, raw or a number from 2, not {self.ranks!r}")
        if self.metric is not None:
            check_choice("metric", self.metric, METRICS)
        check_choice("permutations", self.permutations, KINDS)
        if self.cost is not None and not 0 < self.cost < math.inf:
            raise SetupError("the cost must be above 0")
        if self.source_share is not None and not 0 < self.source_share < 1:
            raise SetupError("the source's share of the weight must lie between 0 and 1")
        if self.n_permutations < 1:
            raise SetupError("at least one permutation is needed")
