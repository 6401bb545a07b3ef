"""A term for a text that reads no better than its own shuffles.

The other terms differ more between genres than between a text and its shuffle, so alone they
would call most shuffles only uneven. A logistic regression gives the odds that the order is real.
"""

from collections.abc import Mapping

import numpy as np

from segue.core.arrays import Columns, Floats, softplus

DISORDER = "disorder"
# These three state a policy, which no likelihood can fit. More weight catches more shuffles, but
# spreads sound texts out: the scale flattens, and fewer texts that people rate low are caught.
_WEIGHT = 0.6
_DOUBT = 1.0  # a text costs little until the odds of a shuffle pass e to 1
_ENOUGH_LINKS = 6  # the regression learned from 5 to 9 sentences, and is trusted less on fewer


def mean_signs(signs: Columns, is_prose: Floats) -> Columns:
    """Each sign's mean over running prose, for each order."""
    return {name: values @ is_prose / max(is_prose.sum(), 1) for name, values in signs.items()}


def cost(odds_of_order: Floats) -> Floats:
    return _WEIGHT * softplus(-_DOUBT - odds_of_order)


def disorder_term(fitted: Mapping[str, float], signs: Columns, is_prose: Floats) -> Floats:
    """Orders by places. `fitted` has a weight for each sign, a `bias`, and the `typical` cost."""
    means = mean_signs(signs, is_prose)
    odds = np.sum([fitted[name] * means[name] for name in sorted(means)], axis=0) + fitted["bias"]
    certainty = np.clip((is_prose.sum() - 1) / _ENOUGH_LINKS, 0, 1)
    return np.outer(certainty * (fitted["typical"] - cost(odds)), is_prose)
