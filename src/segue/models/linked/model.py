"""A grid model whose links BERT judges too."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from segue.annotation.german_bert import BERT
from segue.batch.skipping import good_results
from segue.core.arrays import arrays_under
from segue.core.document import Document
from segue.core.errors import SegueWarning, SetupError
from segue.models.assessment import Assessment
from segue.models.cards import trained_card
from segue.models.grid import GridModel
from segue.models.linked.assessment import Blend, LinkedAssessment
from segue.models.linked.heads import LinkHeads
from segue.models.linked.training import excerpts, fit_scales, held_out, lessons_from
from segue.models.loading import load
from segue.models.model import Model
from segue.models.options import TrainOptions
from segue.models.storage import Stored
from segue.reading.record import Record

_PREFIX = "links."
_FEWEST_TEXTS_TO_SCALE = 20


class LinkedModel(GridModel):
    most_texts = 200
    """That teach the heads. The grid learns from all."""

    def __init__(self, stored: Stored, name: str, pipeline: str | None = None) -> None:
        super().__init__(stored, name, pipeline)
        self.blend = Blend(**stored.settings.get("blend", {}))
        self.heads = LinkHeads(**arrays_under(_PREFIX, stored.arrays)) if stored.arrays else None

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        if self._stand_in:
            return self._stand_in.assess(documents, records)
        assert self.heads, "only a recipe holds an untrained model"
        return [
            LinkedAssessment(grid, self.heads, self.blend, self.calibration)
            for grid in self.grid_assessments(documents)
        ]

    def signature(self, record: Record) -> str:
        return self._stand_in.signature(record) if self._stand_in else super().signature(record)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> Stored:
        """Named features, ratings and pairs ask for a grid, and get one without BERT."""
        if options.feature_names or options.signal(records) != "orders":
            return super().fit(records, options)
        if self._stand_in:
            return self._stand_in.fit(records, options)
        annotated = list(good_results(self._annotated, records, "annotating"))
        grid = super().fit(annotated, options)
        texts = excerpts(
            [r.document for r in annotated if r.document], self.most_texts, options.seed
        )
        lessons = lessons_from(texts, options.seed)
        prior = self.heads or LinkHeads.untrained(lessons)
        arrays = grid.arrays | {_PREFIX + k: a for k, a in asdict(prior.taught(lessons)).items()}
        calibration, blend = self.calibration, self.blend
        if len(texts) >= _FEWEST_TEXTS_TO_SCALE:
            trained = GridModel(grid, self.name, self.pipeline)
            grids = trained.grid_assessments([text.document for text in texts])
            calibration, blend = fit_scales(list(held_out(grids, lessons, prior, blend)), blend)
        settings = grid.settings | {
            "pretrained": [*grid.settings["pretrained"], f"{BERT.name}@{BERT.revision}"],
            "calibration": asdict(calibration),
            "blend": asdict(blend),
            "excerpts": len(texts),
        }
        return Stored("linked", self.language.code, settings, arrays, card=_card(settings))

    def _annotated(self, records: Sequence[Record]) -> list[Record]:
        pairs = zip(records, self.annotate(records), strict=True)
        return [replace(record, document=document) for record, document in pairs]

    @cached_property
    def _stand_in(self) -> Model | None:
        """A machine that is offline, and set up for the German grid, goes on scoring with that."""
        if self.origin != "default" or os.environ.get(BERT.folder_variable):
            return None
        try:
            BERT.file("model.safetensors")
            BERT.file("tokenizer.json")
        except SetupError as error:
            warnings.warn(f"{error}. The weaker grid model stands in", SegueWarning, stacklevel=2)
            return load("grid", pipeline=self.pipeline, language=self.language.code)
        return None


def _card(settings: dict[str, Any]) -> str:
    facts = {key: ", ".join(settings[key]) or None for key in ("features", "pretrained")}
    grid = {f"grid: {k}": value for k, value in (settings["grid"] | settings["training"]).items()}
    facts |= {"excerpts that BERT read": settings["excerpts"]} | grid
    return trained_card("Links judged by BERT, beside an entity grid", facts)
