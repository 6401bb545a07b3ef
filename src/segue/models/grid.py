"""The entity grid, with weights learned from multiple ranks (Feng & Hirst 2012) or from ratings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from segue.annotation.coreference.chains import Entities, with_chains
from segue.annotation.coreference.resolver import Resolver, find_resolver
from segue.annotation.entity_grid import Grid, GridOptions, build_grid
from segue.batch.isolation import isolated
from segue.batch.rows import Row, as_row
from segue.batch.running import run
from segue.core.arrays import Floats
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.errors import SegueError, SetupError
from segue.core.lazy import cached_property
from segue.learning.feature_blocks import joined, unfolded
from segue.learning.multiple_ranks import Example, choose_setting
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.examples import calibrate, permuted_documents
from segue.models.linear import LinearAssessment
from segue.models.options import TrainOptions
from segue.models.rated import RatedAssessment, fit_rated
from segue.models.scorer import Scorer
from segue.models.storage import ModelState
from segue.pretrained.rows import Pretrained
from segue.progress import track
from segue.reading.record import BadRecord, Record
from segue.signals.grid.extending import stored_extensions, to_store, train_extensions, with_words
from segue.signals.grid.extensions import Extension
from segue.signals.grid.resolved import ResolvedTransitions
from segue.signals.grid.transitions import grid_transitions
from segue.signals.representation import Joined, Representation

RATED_LENGTH = 2
"""Both papers rate summaries by transitions of two sentences, since summaries are short."""


class Learned(NamedTuple):
    weights: Floats
    calibration: Calibration
    facts: dict[str, Any]
    extensions: Sequence[Extension]


class GridScorer(Scorer):
    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self.options = self.grid_options = GridOptions(**state.settings.get("grid", {}))
        self.calibration = Calibration(**state.settings.get("calibration", {}))
        self.weights: Floats = state.arrays.get("weights", np.zeros(0))
        self.is_rated = "learned_from" in state.settings.get("training", {})
        self.features: list[str] = state.settings.get("features", [])
        self.extensions = stored_extensions(
            self.features, self.language, self.options, state.arrays
        )
        self.reads_any_parse = not self.features and self.options.coreference != "resolved"
        if any(extension.needs_named_entities for extension in self.extensions):
            self.annotator = replace(self.annotator, named_entities=True)

    @cached_property
    def resolver(self) -> Resolver | None:
        return find_resolver(self.language, self.state.arrays)

    @property
    def pretrained(self) -> list[Pretrained]:
        own = (extension.pretrained for extension in self.extensions)
        return [*super().pretrained, *dict.fromkeys(filter(None, own))]

    def configured(self, options: GridOptions, features: Sequence[str]) -> "GridScorer":
        """To draw or to train with. Its weights fit only if the features stay the same."""
        settings = self.state.settings | {"grid": asdict(options), "features": list(features)}
        return type(self)(replace(self.state, settings=settings), self.name, self.pipeline)

    def grid(self, document: Document, options: GridOptions) -> Grid:
        """Of the written order."""
        if options.coreference == "oracle":
            document = with_chains(document, self.resolver)
        elif options.coreference == "resolved":
            document = Entities(document, self.resolver).as_written()
        return build_grid(document, options)

    def represent(self, document: Document, options: GridOptions) -> Representation:
        """The entity grid alone."""
        if options.coreference == "resolved":
            return ResolvedTransitions(Entities(document, self.resolver), options)
        return grid_transitions(self.grid(document, options), options)

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        return [*self.grid_assessments(documents)]

    def grid_assessments(self, documents: Sequence[Document]) -> list[LinearAssessment]:
        kind = RatedAssessment if self.is_rated else LinearAssessment
        return [
            kind(d, self._extended(d, self.extensions), self.weights, self.calibration)
            for d in documents
        ]

    def _extended(self, document: Document, extensions: Sequence[Extension]) -> Representation:
        """Extensions match nouns by string under any coreference, so no order leaks into them."""
        grid = self.represent(document, self.options)
        parts = [extension.represent(with_words(document)) for extension in extensions]
        return Joined([grid, *parts]) if parts else grid

    def for_ordering(self) -> Scorer:
        """Oracle chains come from the true order, which is the very thing to be found."""
        if self.options.coreference != "oracle":
            return self
        return self.with_coreference("resolved" if self.resolver else "none")

    def grid_rows(self, records: Iterable[Record | BadRecord]) -> Iterator[Row]:
        """For each record, the grid of each extension, or else its entity grid."""

        def rows(record: Record, document: Document) -> list[Row]:
            if document.refusal:
                raise SegueError(
                    f"the text does not look like {self.language.name}: give its --language, "
                    "or a spaCy --pipeline for it"
                )
            grids = [
                {"feature": e.name, "grid": e.grid(with_words(document))} for e in self.extensions
            ] or [{"grid": self.grid(document, self.options)}]
            return [{"id": record.id, **grid, "warnings": document.warnings} for grid in grids]

        def draw(batch: Sequence[Record]) -> list[list[Row]]:
            return list(map(rows, batch, self.annotate(batch)))

        for result in run(partial(isolated, draw), records):
            yield from [as_row(result)] if isinstance(result, BadRecord) else result

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        is_rated = options.signal(records) != "orders"
        base = replace(self.options, length=RATED_LENGTH) if is_rated else self.options
        given = {key: getattr(options, key) for key in asdict(base)}
        grid = replace(base, **{k: v for k, v in given.items() if v is not None})
        trainee = self.configured(grid, options.feature_names or self.features)
        learn = trainee._learn_ratings if is_rated else trainee._learn_orders
        weights, calibration, training, extensions = learn(records, options)
        settings: dict[str, Any] = {
            "grid": asdict(grid),
            "features": [extension.name for extension in extensions],
            "pretrained": sorted({e.pretrained.pin for e in extensions if e.pretrained}),
            "training": training,
            "calibration": asdict(calibration),
        }
        arrays = {"weights": weights} | to_store(extensions)
        if grid.coreference != "none" and self.resolver:
            arrays |= self.resolver.to_store()
        title = f"An entity grid learned from {training.get('learned_from', 'multiple ranks')}"
        features = {key: ", ".join(settings[key]) or None for key in ("features", "pretrained")}
        card = trained_card(title, asdict(grid) | features | training)
        return ModelState("grid", self.language.code, settings, arrays, card=card)

    def _learn_ratings(self, records: Sequence[Record], options: TrainOptions) -> Learned:
        if "auto" in self.features:
            raise SetupError("--features auto chooses by shuffles; with ratings, name the features")
        extensions: list[Extension] = []

        def vectorise(documents: Sequence[Document], _: Sequence[Record]) -> Floats:
            extensions.extend(e.trained([*map(with_words, documents)])[0] for e in self.extensions)
            return np.vstack(
                [self._extended(d, extensions).vectors(np.arange(len(d))[None]) for d in documents]
            )

        return Learned(*fit_rated(self, records, options, vectorise), extensions)

    def _learn_orders(self, records: Sequence[Record], options: TrainOptions) -> Learned:
        permuted = permuted_documents(self, records, options)
        documents = [document for document, _ in permuted]
        plain = [
            Example(orders, self.represent(d, self.options).vectors(orders))
            for d, orders in track(permuted, "counting transitions")
        ]
        extensions, blocks = train_extensions(
            self.extensions, documents, plain, choose="auto" in self.features
        )
        examples = joined(plain, blocks)
        setting, accuracy = choose_setting(
            examples, options.ranks, options.metric, options.cost, options.source_share
        )
        weights = unfolded(setting.fit(examples), blocks)
        calibration = calibrate(
            LinearAssessment(d, self._extended(d, extensions), weights, Calibration())
            for d in track(documents, "setting the scale")
        )
        training = {
            "documents": len(examples),
            "permutations": options.permutations,
            "seed": options.seed,
            **asdict(setting),
            "cross_validated_discrimination": accuracy,
        }
        return Learned(weights, calibration, training, extensions)
