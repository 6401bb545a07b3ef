"""Train a model on a user's own texts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from segue.models.loading import build, load
from segue.models.model import Model
from segue.models.options import TrainOptions
from segue.models.storage import Stored
from segue.reading.record import Record, Text, as_record

_SOURCES_NOTE = """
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
    base = model if isinstance(model, Model) else load(model, pipeline=pipeline, language=language)
    records = [as_record(document) for document in documents]
    stored = _with_source_weights(base.fit(records, chosen), base, records)
    return build(stored, f"trained-{stored.kind}", base.pipeline)


def _with_source_weights(stored: Stored, base: Model, records: Sequence[Record]) -> Stored:
    """Fitted beside the base model: the new one has seen these texts, and would seem too good."""
    from segue.ordering.sources.fitting import fit_examples, gather_examples
    from segue.ordering.sources.precedence import SETTING

    setting = base.stored.settings.get(SETTING)
    if examples := gather_examples(base, [record for record in records if record.documents]):
        setting = {
            "summaries": len(examples),
            "weights": fit_examples(examples, examples[0].weights),
        }
    if setting is None:
        return stored
    card = stored.card if _SOURCES_NOTE in stored.card else stored.card + _SOURCES_NOTE
    return replace(stored, settings=stored.settings | {SETTING: setting}, card=card)
