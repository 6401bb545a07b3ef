"""An entity grid, and BERT to judge each link beside it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from segue.batch.skipping import good_results
from segue.core.arrays import arrays_under
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.models.cards import trained_card
from segue.models.german.assessment import Blend, GermanAssessment
from segue.models.german.link_classifiers import LinkClassifiers
from segue.models.german.training import excerpts, fit_scales, held_out, labelled_pairs
from segue.models.grid import GridScorer
from segue.models.options import TrainOptions
from segue.models.storage import ModelState
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import GERMAN_BERT, Pretrained
from segue.reading.record import Record

_PREFIX = "links."
_FEWEST_TEXTS_TO_SCALE = 20


class GermanScorer(GridScorer):
    uses_onnx = True
    most_texts = 200
    """That teach the classifiers. The grid learns from all."""

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self.reads_any_parse = False
        self.blend = Blend(**state.settings.get("blend", {}))
        self.classifiers = (
            LinkClassifiers(**arrays_under(_PREFIX, state.arrays)) if state.arrays else None
        )

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        _require_bert()
        assert self.classifiers, "only a recipe holds an untrained model"
        return [
            GermanAssessment(grid, self.classifiers, self.blend, self.calibration)
            for grid in self.grid_assessments(documents)
        ]

    @property
    def pretrained(self) -> list[Pretrained]:
        return [*super().pretrained, GERMAN_BERT]

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        """Named features, ratings and pairs ask for a grid, and get one without BERT."""
        if options.feature_names or options.signal(records) != "orders":
            return super().fit(records, options)
        _require_bert()
        annotated = list(good_results(self._annotated, records, "annotating"))
        grid = super().fit(annotated, options)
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


@cache
def _require_bert() -> None:
    try:
        folder_of(GERMAN_BERT)
    except SetupError as error:
        raise SetupError(f"{error}. The weaker --model grid needs no BERT") from error


def _card(settings: dict[str, Any]) -> str:
    facts = {key: ", ".join(settings[key]) or None for key in ("features", "pretrained")}
    grid = {f"grid: {k}": value for k, value in (settings["grid"] | settings["training"]).items()}
    facts |= {"excerpts that BERT read": settings["excerpts"]} | grid
    return trained_card("Links judged by BERT, beside an entity grid", facts)
