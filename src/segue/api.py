"""The verbs of the default model, as plain functions."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from segue.cohesion.rows import indices
from segue.core.results import Explanation, Ordering, Score
from segue.model import Model, load
from segue.reading.record import Asked, Markup, Text
from segue.training import train

__all__ = ["Model", "explain", "indices", "load", "order", "score", "train"]


@cache
def _default_model(language: str | None) -> Model:
    return load(language=language)


def score(
    text: Text, *, prompt: Asked = None, language: str | None = None, markup: Markup = "auto"
) -> Score:
    """How well a text, or a list of sentences, hangs together: 0 to 1, or None with a reason."""
    return _default_model(language).score(text, prompt=prompt, markup=markup)


def explain(
    text: Text, *, prompt: Asked = None, language: str | None = None, markup: Markup = "auto"
) -> Explanation:
    """The score with its terms, the weak links and the moves that would raise it."""
    return _default_model(language).explain(text, prompt=prompt, markup=markup)


def order(
    sentences: Sequence[str],
    documents: Sequence[Any] | None = None,
    *,
    language: str | None = None,
    **options: Any,
) -> Ordering:
    """Put sentences in order. `Model.order` lists the options."""
    return _default_model(language).order(sentences, documents, **options)
