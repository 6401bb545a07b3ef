"""The entity grid, with weights learned from multiple ranks (Feng & Hirst 2012)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from segue.arrays import Floats
from segue.batch.isolation import isolated
from segue.batch.rows import Row, as_row
from segue.batch.running import run
from segue.document import Document
from segue.features.grid import GridOptions, build_grid
from segue.features.representation import Representation
from segue.features.transitions import grid_transitions
from segue.learning.multiple_ranks import Example, choose_setting
from segue.models.assessment import Assessment, LinearAssessment
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.examples import calibrate, permuted_documents
from segue.models.model import Model
from segue.models.options import TrainOptions
from segue.models.storage import Stored
from segue.progress import track
from segue.reading.record import BadRecord, Record


class GridModel(Model):
    def __init__(self, stored: Stored, name: str, pipeline: str | None = None) -> None:
        super().__init__(stored, name, pipeline)
        self.options = GridOptions(**stored.settings.get("grid", {}))
        self.calibration = Calibration(**stored.settings.get("calibration", {}))
        self.weights: Floats = stored.arrays.get("weights", np.zeros(0))

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        return [
            LinearAssessment(d, represent(d, self.options), self.weights, self.calibration)
            for d in documents
        ]

    def grid_rows(
        self, records: Iterable[Record | BadRecord], options: GridOptions
    ) -> Iterator[Row]:
        def grids(batch: Sequence[Record]) -> list[Row]:
            return [
                {"id": record.id, "grid": build_grid(d, options), "warnings": d.warnings}
                for record, d in zip(batch, self.annotate(batch), strict=True)
            ]

        results = run(partial(isolated, grids), records)
        return (as_row(row) if isinstance(row, BadRecord) else row for row in results)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> Stored:
        given = {key: getattr(options, key) for key in asdict(self.options)}
        grid = replace(self.options, **{k: v for k, v in given.items() if v is not None})
        permuted = permuted_documents(self, records, options)
        represented = [
            (d, represent(d, grid), orders) for d, orders in track(permuted, "building grids")
        ]
        examples = [
            Example(orders, r.vectors(orders))
            for _, r, orders in track(represented, "counting transitions")
        ]
        setting, accuracy = choose_setting(
            examples, options.ranks, options.metric, options.cost, options.source_share
        )
        weights = setting.fit(examples)
        calibration = calibrate(
            [LinearAssessment(d, r, weights, Calibration()) for d, r, _ in represented]
        )
        training = {
            "documents": len(examples),
            "permutations": options.permutations,
            "seed": options.seed,
            **asdict(setting),
            "cross_validated_discrimination": accuracy,
        }
        settings = {"grid": asdict(grid), "training": training, "calibration": asdict(calibration)}
        card = trained_card("An entity grid learned from multiple ranks", asdict(grid) | training)
        return Stored("grid", self.language.code, settings, {"weights": weights}, card=card)


def represent(document: Document, options: GridOptions) -> Representation:
    return grid_transitions(build_grid(document, options), options)
