"""Fits a model to people's judgements. These are few, so its terms move by family."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from segue.core.arrays import Floats
from segue.core.document import Document
from segue.models.options import TrainOptions
from segue.models.rated import fit_rated
from segue.models.scorer import Scorer
from segue.models.weighted.assessment import WeightedAssessment
from segue.models.weighted.groups import Groups
from segue.models.weighted.weights import Weights
from segue.progress import track
from segue.reading.record import Record

_TOTAL_SCALE, _FAMILY_SCALE = 0.1, 0.02  # so that the ranker's penalty falls on the families


def reweigh(
    model: Scorer, groups: Groups, base: Weights, records: Sequence[Record], options: TrainOptions
) -> tuple[Weights, dict[str, Any]]:
    """The new weights, and the facts of the training."""
    families: dict[str, str] = {}
    means: Floats = np.zeros(0)
    inputs: Floats = np.zeros(0)

    def vectorise(documents: Sequence[Document], own: Sequence[Record]) -> Floats:
        """The total, and each family's part of it. `inputs` is terms by such features."""
        nonlocal means, inputs
        rows = []
        for document, record in zip(track(documents, "judging texts"), own, strict=True):
            assessment = WeightedAssessment(groups.evidence([document], [record])[0], base)
            rows.append([values.mean() for values in assessment.written_terms.values()])
        for name in assessment.written_terms:
            families[name] = (signal := assessment.signal_of(name)).family or signal.aspect
        of_term = np.array(list(families.values()))
        inputs = np.column_stack([np.ones(len(of_term)), of_term[:, None] == np.unique(of_term)])
        spread = ((means := np.array(rows)) @ inputs).std(axis=0)
        wanted = np.where(np.arange(len(spread)), _FAMILY_SCALE, _TOTAL_SCALE)
        inputs *= np.divide(wanted, spread, np.zeros_like(spread), where=spread > 1e-9)
        return means @ inputs

    fitted, calibration, facts = fit_rated(model, records, options, vectorise)
    multipliers = inputs @ fitted
    emphasis = {
        name: base.emphasis.get(name, 1) * multiplier
        for name, multiplier in zip(families, multipliers.tolist(), strict=True)
    }
    # Moves keep their scale by way of how the totals vary together.
    ratio = float(np.std(means @ multipliers) / (np.std(means.sum(axis=1)) + 1e-9))
    least = base.least_move_gain and base.least_move_gain * ratio
    return replace(base, emphasis=emphasis, calibration=calibration, least_move_gain=least), facts
