"""Train a model on a user's own texts."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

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
    `segue train`, such as `ranks`, `metric`, `cost` and `seed`.
    """
    if isinstance(documents, str | Mapping):
        raise TypeError("train takes a list of documents, not one")
    chosen = TrainOptions(**options)
    base = model if isinstance(model, Model) else load(model, pipeline=pipeline, language=language)
    stored = base.fit([as_record(document) for document in documents], chosen)
    return build(stored, f"trained-{stored.kind}", base.pipeline)
