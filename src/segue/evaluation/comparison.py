"""Two sets of scores, paired by id."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from segue.core.errors import SetupError
from segue.evaluation.statistics import pooled, wilcoxon_p

Scores = Mapping[str, float | None]


def compare_scores(a: Scores, b: Scores, seed: int = 0) -> dict[str, Any]:
    """Differences are A minus B. A pair counts only if both of its texts have a score."""
    shared = sorted(a.keys() & b.keys())
    if not shared:
        examples = " and ".join(repr(next(iter(side), "")) for side in (a, b))
        raise SetupError(f"the two sets share no id: their first are {examples}; see --id-field")
    pairs = np.array([(a[key], b[key]) for key in shared if None not in (a[key], b[key])])
    if not len(pairs):
        raise SetupError("in no pair do both texts have a score")
    differences = pairs[:, 0] - pairs[:, 1]
    estimate = pooled(np.column_stack([differences, np.ones(len(pairs))]), seed)
    signs = np.sign(np.round(differences, 12))
    can_test = len(pairs) > 1
    return {
        "n_pairs": len(pairs),
        "mean_a": float(pairs[:, 0].mean()),
        "mean_b": float(pairs[:, 1].mean()),
        "difference": estimate.value,
        "low": estimate.low if can_test else None,
        "high": estimate.high if can_test else None,
        "p_value": wilcoxon_p(differences) if can_test else None,
        "a_higher": int((signs > 0).sum()),
        "b_higher": int((signs < 0).sum()),
        "ties": int((signs == 0).sum()),
        "only_in_a": len(a) - len(shared),
        "only_in_b": len(b) - len(shared),
        "unscored_pairs": len(shared) - len(pairs),
    }
