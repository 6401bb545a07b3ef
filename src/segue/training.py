"""Train a model on a user's own texts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from statistics import mode
from typing import Any

from segue.batch.isolation import report_skipped
from segue.core.document import Document
from segue.core.errors import SegueError, SetupError
from segue.languages import MULTILINGUAL
from segue.model import Model, build, load
from segue.models.choosing import Chooser
from segue.models.options import TrainOptions
from segue.models.registry import bundled_title
from segue.models.scorer import Scorer
from segue.models.storage import ModelState
from segue.ordering.sources.fitting import Example, fit_examples, gather_examples
from segue.ordering.sources.precedence import SETTING
from segue.reading.record import BadRecord, Record, Text, as_record

_CARD_NOTE = """
## Ordering from sources

`segue order --method auto` weighs source documents as learned from summaries that came with
theirs. The weights, and the number of summaries, are under `sources` in `model.json`.
"""


def train(
    documents: Iterable[Text],
    *,
    model: str | PathLike[str] | Model = "default",
    pipeline: str | None = None,
    language: str | None = None,
    **options: Any,
) -> Model:
    """Build on `model` with well-ordered texts; no labels are needed. Then call `.save(folder)`.

    Each document is a text, a list of sentences, or a record. `options` are those of
    `segue train`, such as `ranks`, `metric`, `cost` and `seed`. Records that have `documents`
    also teach `order` how summaries follow their sources.
    """
    if isinstance(documents, str | Mapping):
        raise TypeError("train takes a list of documents, not one")
    chosen = TrainOptions(**options)
    loaded = (
        model if isinstance(model, Model) else load(model, pipeline=pipeline, language=language)
    )
    base = loaded.scorer
    if chosen.feature_names and base.grid_options is None:
        raise SetupError("features extend the entity grid; add --model grid")
    base, records = _in_one_language(loaded.chooser, list(map(as_record, documents)))
    state = base.fit(records, chosen)
    # Summaries that people judged need not be in a good order.
    sourced = [r for r in records if r.documents] if chosen.signal(records) == "orders" else []
    # The base model gives the evidence: the new one has seen these texts, and seems too good.
    state = with_source_weights(state, base, gather_examples(base, sourced))
    return build(replace(state, pretrained=[]), f"trained-{state.kind}", base.pipeline)


def _in_one_language(chooser: Chooser, records: Sequence[Record]) -> tuple[Scorer, list[Record]]:
    """The model that most of the texts go to, and the records but for those that it refuses."""

    def read(scorer: Scorer, record: Record) -> Document:
        try:
            return scorer.segment(record)
        except SegueError:  # fitting reports it
            return Document(())

    records = list(map(chooser.forced, records))
    found = (read(chooser.first, record).language or "" for record in records)
    codes = list(filter(MULTILINGUAL.reads, found))
    titles = [bundled_title("default", code) for code in codes]
    most = codes[titles.index(mode(titles))] if codes else None
    base, kept = chooser.scorer_of(most), []
    for record in records:
        if (document := read(base, record)).refusal:
            report_skipped(BadRecord(record.id, document.warnings[-1]))
        else:
            kept.append(record)
    return base, kept


def with_source_weights(state: ModelState, base: Scorer, examples: Sequence[Example]) -> ModelState:
    """Add weights fitted to the examples, or without any, those that the base model had learned."""
    setting = base.state.settings.get(SETTING)
    if examples:
        weights = fit_examples(examples, examples[0].weights)
        setting = {"summaries": len(examples), "weights": weights}
    if setting is None:
        return state
    card = state.card if _CARD_NOTE in state.card else state.card + _CARD_NOTE
    return replace(state, settings=state.settings | {SETTING: setting}, card=card)
