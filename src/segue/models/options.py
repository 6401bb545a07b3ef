"""The options of training, checked once for the library and the command line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from segue.core.errors import SetupError, check_choice
from segue.learning.dissimilarity import METRICS
from segue.learning.multiple_ranks import SOURCE_SHARE
from segue.learning.permutations import KINDS
from segue.reading.judgements import JudgementFields
from segue.reading.record import Record

SIGNALS = ("auto", "orders", "ratings", "pairs", "references")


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
    coreference: str | None = None
    features: str | Sequence[str] = ()
    """Extensions of the grid by name, as a list or parted by commas; or `auto`, or `none`."""
    learn_from: str = "auto"
    pairs: Sequence[object] = ()
    """Each is `(better, worse)` or `{"better", "worse"}`, by the records' ids."""
    rating_field: str = "rating"
    cluster_field: str = "cluster"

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
        check_choice("learn_from", self.learn_from, SIGNALS)
        if self.learn_from != "auto" and bool(self.pairs) != (self.learn_from == "pairs"):
            raise SetupError("--pairs and --learn-from pairs go together")
        if self.learn_from == "references" and self.metric == "tau":
            raise SetupError("an alignment is no permutation: its metric is continuity or edit")

    @property
    def feature_names(self) -> list[str]:
        listed = self.features.split(",") if isinstance(self.features, str) else self.features or ()
        return [name.strip() for name in listed if name.strip()]

    @property
    def fields(self) -> JudgementFields:
        return JudgementFields(self.rating_field, self.cluster_field)

    def refuse_grid_options(self, *more: str) -> None:
        for name in (*more, "length", "syntax", "salience", "modifiers", "coreference"):
            if getattr(self, name) is not None:
                raise SetupError(f"--{name} is an option of grid models; add --model grid")

    def signal(self, records: Sequence[Record]) -> str:
        """What is learned from: orders (the texts against their shuffles), or judgements."""
        if self.learn_from != "auto":
            return self.learn_from
        if self.pairs:
            return "pairs"
        is_named = self.fields != JudgementFields()
        return "ratings" if is_named or self.fields.any_rated(records) else "orders"
