"""Evaluate a model on well-ordered texts, alone or against another."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from segue.annotation.annotator import Annotator
from segue.batch.skipping import good_results
from segue.core.arrays import Floats
from segue.core.document import Document
from segue.core.errors import SetupError, check_choice
from segue.core.limits import MAX_SENTENCES_TO_ORDER
from segue.evaluation.statistics import pooled, wilcoxon_p
from segue.evaluation.tasks import TASKS, Counts, ordering_counts, ranking_counts
from segue.learning.permutations import KINDS, permutations_for
from segue.model import Model
from segue.ordering.options import OrderOptions
from segue.reading.record import Record

MEASURES = ("discrimination", "adjacent", "graded", "insertion", "tau", "exact_match")


@dataclass(frozen=True)
class Protocol:
    tasks: Collection[str] = TASKS
    permutations: str = "auto"
    n_permutations: int = 20
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("permutations", self.permutations, KINDS)
        for task in self.tasks:
            check_choice("each task", task, TASKS)


def evaluate_models(
    model: Model, rival: Model | None, records: Sequence[Record], protocol: Protocol
) -> dict[str, Any]:
    """The report that `segue evaluate` prints."""
    models = [model, rival] if rival else [model]
    measured = measure(models, records, protocol)
    reports = [
        {
            "model": each.name,
            **({"coreference": grid.coreference} if (grid := each.scorer.grid_options) else {}),
            **summarise(own, protocol.seed),
            "signature": each.signature(records[0]),
        }
        for each, own in zip(models, measured, strict=True)
    ]
    if rival:
        reports[0] |= {
            "against": reports[1],
            "test": "Wilcoxon",
            "p_values": significance(*measured),
        }
    return reports[0]


def measure(
    models: Sequence[Model], records: Iterable[Record], protocol: Protocol
) -> list[list[Counts]]:
    """For each model, the counts of each record that has two or more sentences."""
    work = partial(_measure_batch, models, protocol)
    measured = list(filter(all, good_results(work, records, "evaluating")))
    if not measured:
        raise SetupError("there is nothing to evaluate: no usable text has two or more sentences")
    return [list(own) for own in zip(*measured, strict=True)]


def summarise(measured: Sequence[Counts], seed: int = 0) -> dict[str, Any]:
    """Each measure as a fraction, pooled over trials, with its interval over documents."""
    tables = {name: _table(measured, name) for name in MEASURES}
    estimates = {n: pooled(t[t[:, 1] > 0], seed) for n, t in tables.items() if t[:, 1].any()}
    return {
        "documents": len(measured),
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
    }


def significance(measured: Sequence[Counts], others: Sequence[Counts]) -> dict[str, float]:
    """For each measure, the p-value of a Wilcoxon test paired by document."""
    p_values = {}
    for name in MEASURES:
        ours, theirs = _table(measured, name), _table(others, name)
        both = (ours[:, 1] > 0) & (theirs[:, 1] > 0)
        if both.any():
            p_values[name] = wilcoxon_p(
                ours[both, 0] / ours[both, 1] - theirs[both, 0] / theirs[both, 1]
            )
    return p_values


def _table(measured: Sequence[Counts], name: str) -> Floats:
    return np.array([counts.get(name, (0, 0)) for counts in measured], dtype=np.float64)


def _measure_batch(
    models: Sequence[Model], protocol: Protocol, records: Sequence[Record]
) -> list[tuple[Counts, ...]]:
    parsed: dict[Annotator, list[Record]] = {}  # models that parse alike share one parse
    measured = []
    for model in models:
        documents = model.annotate(parsed.get(model.scorer.annotator, records))
        parsed[model.scorer.annotator] = [
            replace(r, document=d) for r, d in zip(records, documents, strict=True)
        ]
        measured.append(_measure_documents(model, protocol, documents, records))
    return list(zip(*measured, strict=True))


def _measure_documents(
    model: Model, protocol: Protocol, documents: Sequence[Document], records: Sequence[Record]
) -> list[Counts]:
    # Permutations have no paragraphs, so the original may not have the benefit of its own.
    records = [
        replace(record, document=document.reordered(range(len(document))), prompt=())
        for record, document in zip(records, documents, strict=True)
    ]
    measured = []
    for record, assessment in zip(records, model.assess_records(records), strict=True):
        document = assessment.document
        counts: Counts = {}
        if not assessment.reason:
            kind, count, seed = protocol.permutations, protocol.n_permutations, protocol.seed
            permutations = permutations_for(document, record.permutations, kind, count, seed)
            counts = ranking_counts(assessment, permutations, protocol.tasks)
        can_order = not assessment.reason and len(document) <= MAX_SENTENCES_TO_ORDER
        if "ordering" in protocol.tasks and can_order:
            found = model.order_records([record], OrderOptions())[0]
            counts |= ordering_counts(found.sentences, document.texts)
        measured.append(counts)
    return measured
