"""An entity grid, and BERT to judge each link beside it."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from segue.batch.skipping import good_results
from segue.core.arrays import arrays_under
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.errors import SegueWarning, SetupError
from segue.core.lazy import cached_property
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.german.assessment import Blend, GermanAssessment
from segue.models.german.link_classifiers import LinkClassifiers
from segue.models.german.training import excerpts, fit_scales, held_out, labelled_pairs
from segue.models.grid import GridScorer
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.models.storage import BUNDLED, ModelState, read_model
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import GERMAN_BERT, Pretrained
from segue.reading.record import Record

_PREFIX = "links."
_FEWEST_TEXTS_TO_SCALE = 20


class GermanScorer(Scorer):
    uses_onnx = True
    most_texts = 200
    """That teach the classifiers. The grid learns from all."""

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self.grid = GridScorer(state, name, pipeline)
        self.annotator, self.grid_options = self.grid.annotator, self.grid.options
        self.calibration = Calibration(**state.settings.get("calibration", {}))
        self.blend = Blend(**state.settings.get("blend", {}))
        self.classifiers = (
            LinkClassifiers(**arrays_under(_PREFIX, state.arrays)) if state.arrays else None
        )

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        if self._stand_in:
            return self._stand_in.assess(documents, records)
        assert self.classifiers, "only a recipe holds an untrained model"
        return [
            GermanAssessment(grid, self.classifiers, self.blend, self.calibration)
            for grid in self.grid.grid_assessments(documents)
        ]

    @property
    def pretrained(self) -> list[Pretrained]:
        return [*self.grid.pretrained, GERMAN_BERT]

    def for_ordering(self) -> Scorer:
        unleaked = self.grid.for_ordering()
        return (
            self if unleaked is self.grid else type(self)(unleaked.state, self.name, self.pipeline)
        )

    def signature(self, record: Record) -> str:
        return self._stand_in.signature(record) if self._stand_in else super().signature(record)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        """Named features, ratings and pairs ask for a grid, and get one without BERT."""
        if options.feature_names or options.signal(records) != "orders":
            return self.grid.fit(records, options)
        if self._stand_in:
            return self._stand_in.fit(records, options)
        annotated = list(good_results(self._annotated, records, "annotating"))
        grid = self.grid.fit(annotated, options)
        texts = excerpts(
            [r.document for r in annotated if r.document], self.most_texts, options.seed
        )
        examples = labelled_pairs(texts, options.seed)
        prior = self.classifiers or LinkClassifiers.untrained(examples)
        arrays = grid.arrays | {_PREFIX + k: a for k, a in asdict(prior.taught(examples)).items()}
        calibration, blend = self.calibration, self.blend
        if len(texts) >= _FEWEST_TEXTS_TO_SCALE:
            trained = GridScorer(grid, self.name, self.pipeline)
            grids = trained.grid_assessments([text.document for text in texts])
            calibration, blend = fit_scales(list(held_out(grids, examples, prior, blend)), blend)
        settings = grid.settings | {
            "pretrained": [*grid.settings["pretrained"], GERMAN_BERT.pin],
            "calibration": asdict(calibration),
            "blend": asdict(blend),
            "excerpts": len(texts),
        }
        return ModelState("linked", self.language.code, settings, arrays, card=_card(settings))

    def _annotated(self, records: Sequence[Record]) -> list[Record]:
        pairs = zip(records, self.annotate(records), strict=True)
        return [replace(record, document=document) for record, document in pairs]

    @cached_property
    def _stand_in(self) -> Scorer | None:
        """A machine that is offline, and set up for the German grid, goes on scoring with that."""
        if self.origin != "default" or os.environ.get(str(GERMAN_BERT.folder_variable)):
            return None
        try:
            folder_of(GERMAN_BERT)
        except SetupError as error:
            warnings.warn(f"{error}. The weaker grid model stands in", SegueWarning, stacklevel=2)
            return GridScorer(read_model(BUNDLED["grid-de"]), "grid-de", self.pipeline)
        return None


def _card(settings: dict[str, Any]) -> str:
    facts = {key: ", ".join(settings[key]) or None for key in ("features", "pretrained")}
    grid = {f"grid: {k}": value for k, value in (settings["grid"] | settings["training"]).items()}
    facts |= {"excerpts that BERT read": settings["excerpts"]} | grid
    return trained_card("Links judged by BERT, beside an entity grid", facts)
