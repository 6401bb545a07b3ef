"""Train a model on a user's own texts."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from segue.core.errors import SetupError
from segue.models.loading import build, load
from segue.models.model import Model
from segue.models.options import TrainOptions
from segue.reading.record import Text, as_record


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
    from segue.models.grid import GridModel
    from segue.ordering.sources.fitting import gather_examples, with_source_weights

    if isinstance(documents, str | Mapping):
        raise TypeError("train takes a list of documents, not one")
    chosen = TrainOptions(**options)
    base = model if isinstance(model, Model) else load(model, pipeline=pipeline, language=language)
    if chosen.feature_names and not isinstance(base, GridModel):
        raise SetupError("features extend the entity grid; add --model grid")
    records = [as_record(document) for document in documents]
    stored = base.fit(records, chosen)
    # Summaries that people judged need not be in a good order.
    sourced = [r for r in records if r.documents] if chosen.signal(records) == "orders" else []
    # The base model gives the evidence: the new one has seen these texts, and seems too good.
    stored = with_source_weights(stored, base, gather_examples(base, sourced))
    return build(stored, f"trained-{stored.kind}", base.pipeline)
