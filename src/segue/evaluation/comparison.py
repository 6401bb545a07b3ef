"""Two systems side by side, in the order in which they were given."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from segue.evaluation.leaderboard import Answer, compared_ids, paired_test


def compare_two(a: Mapping[str, Answer], b: Mapping[str, Answer], seed: int = 0) -> dict[str, Any]:
    """Differences are A minus B."""
    shared = a.keys() & b.keys()
    pairs = np.array([(a[key].counted, b[key].counted) for key in compared_ids({"A": a, "B": b})])
    differences = pairs[:, 0] - pairs[:, 1]
    signs = np.sign(np.round(differences, 12))
    return {
        "n_pairs": len(pairs),
        "mean_a": float(pairs[:, 0].mean()),
        "mean_b": float(pairs[:, 1].mean()),
        **paired_test(differences, seed),
        "a_higher": int((signs > 0).sum()),
        "b_higher": int((signs < 0).sum()),
        "ties": int((signs == 0).sum()),
        "only_in_a": len(a) - len(shared),
        "only_in_b": len(b) - len(shared),
        "unscored_pairs": len(shared) - len(pairs),
    }
