"""Fit the weights of `auto` to summaries in their true order, each with its source documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from segue.batch.skipping import good_results
from segue.core.errors import SegueError
from segue.models.model import Model
from segue.models.storage import Stored
from segue.ordering.items import assess_items, find_items
from segue.ordering.sources.auto import SourceWeigher, likely_orders
from segue.ordering.sources.cluster import build_cluster
from segue.ordering.sources.evidence import Evidence
from segue.ordering.sources.precedence import SETTING, Weights, fit_weights, true_pairs
from segue.reading.record import Record

_CARD_NOTE = """
## Ordering from sources

`segue order --method auto` weighs source documents as learned from summaries that came with
theirs. The weights, and the number of summaries, are under `sources` in `model.json`.
"""


class Example(NamedTuple):
    """One summary, with its sentences sorted by content, just as when it is ordered."""

    evidence: Evidence
    given_at: list[int]
    """Each sentence's true place."""
    weights: Weights
    """What the model weighs the evidence by now."""


def gather_examples(model: Model, records: Sequence[Record]) -> list[Example]:
    """A record that cannot serve is reported and left out."""
    found = good_results(partial(_examples, model), records, "reading sources")
    return [example for example in found if example]


def fit_examples(examples: Sequence[Example], start: Weights) -> Weights:
    pairs = [true_pairs(e.evidence, np.argsort(e.given_at).tolist()) for e in examples]
    return fit_weights(pairs, start)


def with_source_weights(stored: Stored, base: Model, examples: Sequence[Example]) -> Stored:
    """Add weights fitted to the examples, or without any, those that the base model had learned."""
    setting = base.stored.settings.get(SETTING)
    if examples:
        weights = fit_examples(examples, examples[0].weights)
        setting = {"summaries": len(examples), "weights": weights}
    if setting is None:
        return stored
    card = stored.card if _CARD_NOTE in stored.card else stored.card + _CARD_NOTE
    return replace(stored, settings=stored.settings | {SETTING: setting}, card=card)


def _examples(model: Model, records: Sequence[Record]) -> list[Example | None]:
    weigher = SourceWeigher(model)
    found = [find_items(record, model.language) for record in records]
    examples: list[Example | None] = []
    for record, items, assessment in zip(
        records, found, assess_items(model, records, found), strict=True
    ):
        cluster = build_cluster(record.documents, model.language)
        if cluster.date_faults:
            raise SegueError(cluster.date_faults[0])
        if len(items) < 2 or not cluster.texts:
            examples.append(None)
            continue
        evidence, _ = weigher.gather(items, likely_orders(items, assessment), cluster)
        examples.append(Example(evidence, items.given_at, weigher.weights(assessment)))
    return examples
