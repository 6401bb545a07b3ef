"""A term for a text that reads no better than its own shuffles.

The other terms differ more between genres than between a text and its shuffle, so alone they
would call most shuffles only uneven.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.models.default.places import Joint, Place

DISORDER = "disorder"
SIGNS = ("follows", "pair gain")
_WEIGHT = 0.6  # more catches few more shuffles, and follows ratings less
_DOUBT = 1.0  # it costs little until the odds of a shuffle pass e to 1
_ENOUGH_LINKS = 6


def running_prose(places: Sequence[Place]) -> Floats:
    """1 where order is not free, and no heading, list or code explains a loose link."""
    plain = (Joint.NOTHING, Joint.PARAGRAPH)
    return np.array([p.joint in plain and p.parent == at - 1 for at, p in enumerate(places)], float)


def mean_signs(signs: Sequence[Floats], counted: Floats) -> Floats:
    """Orders by signs."""
    return np.column_stack([values @ counted for values in signs]) / max(counted.sum(), 1)


def cost(odds_of_order: Floats) -> Floats:
    return _WEIGHT * np.logaddexp(0, -_DOUBT - odds_of_order)


def disorder_term(fitted: Mapping[str, float], signs: Sequence[Floats], counted: Floats) -> Floats:
    """Orders by places. `fitted` has a weight for each sign, a `bias`, and the `typical` cost."""
    odds = mean_signs(signs, counted) @ [fitted[name] for name in SIGNS] + fitted["bias"]
    certainty = np.clip((counted.sum() - 1) / _ENOUGH_LINKS, 0, 1)
    return np.outer(certainty * (fitted["typical"] - cost(odds)), counted)
