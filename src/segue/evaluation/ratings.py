"""Evaluate a model on texts that people have rated or compared, alone or against another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from segue.batch.skipping import good_results
from segue.core.arrays import Floats
from segue.core.errors import SetupError
from segue.evaluation.agreement import Measured, Panel
from segue.evaluation.statistics import bootstrap_p, interval
from segue.model import Model
from segue.reading.judgements import Judgement, JudgementFields, Pair, pair_indices, paired_records
from segue.reading.record import Record

_Scored = tuple[Record, Judgement, list[float | None]]


def evaluate_ratings(
    model: Model,
    rival: Model | None,
    records: Sequence[Record],
    fields: JudgementFields,
    pairs: Sequence[Pair] = (),
    seed: int = 0,
) -> dict[str, Any]:
    """The report that `segue evaluate` prints. Given pairs, only the records they name count."""
    models = [model, rival] if rival else [model]
    chosen = paired_records(records, pairs) if pairs else [r for r in records if fields.is_rated(r)]
    scored = _scored(models, chosen, fields)
    if not scored:
        raise SetupError(f"there is nothing to evaluate: no usable record has a {fields.rating!r}")
    kept, judgements, rows = zip(*scored, strict=True)
    panel = Panel(judgements, pair_indices(kept, pairs), seed)
    if not panel.pairs:
        raise SetupError("there is nothing to evaluate: no two texts to compare are rated apart")
    scores = np.array(rows, dtype=np.float64).T  # None becomes NaN
    measured = [panel.measure(own) for own in scores]
    reports = [
        {"model": each.name, **_summary(panel, own, figures), "signature": each.signature(kept[0])}
        for each, own, figures in zip(models, scores, measured, strict=True)
    ]
    if rival:
        ours, theirs = measured
        p_values = {
            name: bootstrap_p(ours[name].resampled - theirs[name].resampled)
            for name in ours
            if name in theirs
        }
        reports[0] |= {"against": reports[1], "test": "bootstrap", "p_values": p_values}
    return reports[0]


def _scored(
    models: Sequence[Model], records: Sequence[Record], fields: JudgementFields
) -> list[_Scored]:
    def score(batch: Sequence[Record]) -> list[_Scored]:
        judgements = [fields.read(record) for record in batch]
        columns = [[result.score for result in model.score_records(batch)] for model in models]
        return list(zip(batch, judgements, map(list, zip(*columns, strict=True)), strict=True))

    return list(good_results(score, records, "scoring"))


def _summary(panel: Panel, scores: Floats, measured: dict[str, Measured]) -> dict[str, Any]:
    return {
        "documents": len(scores),
        "unscored": int(np.isnan(scores).sum()),
        **{name: figure.value for name, figure in measured.items()},
        "intervals": {name: list(interval(figure.resampled)) for name, figure in measured.items()},
        "pairs": {name: len(pairs) for name, pairs in panel.pairs.items()},
    }
