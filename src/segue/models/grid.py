"""The entity grid, with weights learned from multiple ranks (Feng & Hirst 2012) or from ratings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from segue.annotation.coreference.chains import Entities, with_chains
from segue.annotation.coreference.resolver import Resolver, find_resolver
from segue.arrays import Floats
from segue.batch.isolation import isolated
from segue.batch.rows import Row, as_row
from segue.batch.running import run
from segue.document import Document
from segue.features.grid import Grid, GridOptions, build_grid
from segue.features.representation import Representation
from segue.features.resolved import ResolvedTransitions
from segue.features.transitions import grid_transitions
from segue.learning.multiple_ranks import Example, choose_setting
from segue.models.assessment import Assessment, LinearAssessment
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.examples import calibrate, permuted_documents
from segue.models.model import Model
from segue.models.options import OrderOptions, TrainOptions
from segue.models.rated import RatedAssessment, fit_rated
from segue.models.results import Ordering
from segue.models.storage import Stored
from segue.progress import track
from segue.reading.record import BadRecord, Record

RATED_LENGTH = 2
"""Both papers rate summaries by transitions of two sentences, since summaries are short."""

Learned = tuple[Floats, Calibration, dict[str, Any]]
"""Weights, their scale, and the facts of their training."""


class GridModel(Model):
    def __init__(self, stored: Stored, name: str, pipeline: str | None = None) -> None:
        super().__init__(stored, name, pipeline)
        self.options = GridOptions(**stored.settings.get("grid", {}))
        self.calibration = Calibration(**stored.settings.get("calibration", {}))
        self.weights: Floats = stored.arrays.get("weights", np.zeros(0))
        self.is_rated = "learned_from" in stored.settings.get("training", {})

    @cached_property
    def resolver(self) -> Resolver | None:
        return find_resolver(self.language, self.stored.arrays)

    def with_coreference(self, coreference: str) -> "GridModel":
        """The same weights over entities that are found another way."""
        grid = asdict(replace(self.options, coreference=coreference))
        stored = replace(self.stored, settings=self.stored.settings | {"grid": grid})
        return GridModel(stored, self.name, self.pipeline)

    def grid(self, document: Document, options: GridOptions) -> Grid:
        """Of the written order."""
        if options.coreference == "oracle":
            document = with_chains(document, self.resolver)
        elif options.coreference == "resolved":
            document = Entities(document, self.resolver).as_written()
        return build_grid(document, options)

    def represent(self, document: Document, options: GridOptions) -> Representation:
        if options.coreference == "resolved":
            return ResolvedTransitions(Entities(document, self.resolver), options)
        return grid_transitions(self.grid(document, options), options)

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        kind = RatedAssessment if self.is_rated else LinearAssessment
        return [
            kind(d, self.represent(d, self.options), self.weights, self.calibration)
            for d in documents
        ]

    def order_records(self, records: Sequence[Record], options: OrderOptions) -> list[Ordering]:
        """Oracle chains come from the true order, which is the very thing to be found."""
        if self.options.coreference == "oracle":
            return self._without_oracle.order_records(records, options)
        return super().order_records(records, options)

    @cached_property
    def _without_oracle(self) -> "GridModel":
        return self.with_coreference("resolved" if self.resolver else "none")

    def grid_rows(
        self, records: Iterable[Record | BadRecord], options: GridOptions
    ) -> Iterator[Row]:
        def grids(batch: Sequence[Record]) -> list[Row]:
            return [
                {"id": record.id, "grid": self.grid(d, options), "warnings": d.warnings}
                for record, d in zip(batch, self.annotate(batch), strict=True)
            ]

        results = run(partial(isolated, grids), records)
        return (as_row(row) if isinstance(row, BadRecord) else row for row in results)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> Stored:
        is_rated = options.signal(records) != "orders"
        base = replace(self.options, length=RATED_LENGTH) if is_rated else self.options
        given = {key: getattr(options, key) for key in asdict(base)}
        grid = replace(base, **{k: v for k, v in given.items() if v is not None})
        learn = self._learn_ratings if is_rated else self._learn_orders
        weights, calibration, training = learn(records, options, grid)
        settings = {"grid": asdict(grid), "training": training, "calibration": asdict(calibration)}
        arrays = {"weights": weights}
        if grid.coreference != "none" and self.resolver:
            arrays |= self.resolver.to_store()
        title = f"An entity grid learned from {training.get('learned_from', 'multiple ranks')}"
        card = trained_card(title, asdict(grid) | training)
        return Stored("grid", self.language.code, settings, arrays, card=card)

    def _learn_ratings(
        self, records: Sequence[Record], options: TrainOptions, grid: GridOptions
    ) -> Learned:
        def vectorise(documents: Sequence[Document], _: Sequence[Record]) -> Floats:
            return np.vstack(
                [self.represent(d, grid).vectors(np.arange(len(d))[None]) for d in documents]
            )

        return fit_rated(self, records, options, vectorise)

    def _learn_orders(
        self, records: Sequence[Record], options: TrainOptions, grid: GridOptions
    ) -> Learned:
        permuted = permuted_documents(self, records, options)
        examples = [
            Example(orders, self.represent(d, grid).vectors(orders))
            for d, orders in track(permuted, "counting transitions")
        ]
        setting, accuracy = choose_setting(
            examples, options.ranks, options.metric, options.cost, options.source_share
        )
        weights = setting.fit(examples)
        calibration = calibrate(
            LinearAssessment(d, self.represent(d, grid), weights, Calibration())
            for d, _ in track(permuted, "setting the scale")
        )
        training = {
            "documents": len(examples),
            "permutations": options.permutations,
            "seed": options.seed,
            **asdict(setting),
            "cross_validated_discrimination": accuracy,
        }
        return weights, calibration, training
