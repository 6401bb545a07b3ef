"""The group `sentences`: short sentences and fragments, which raters of summaries dislike."""

from typing import ClassVar

import numpy as np

from segue.core.arrays import Columns
from segue.signals.group import WORDING, Arrangement, Group, Signal

_FULL_SENTENCE_PIECES = 35


class Sentences(Group[None]):
    """It needs `cohesion` in the model, for the tenses."""

    signals: ClassVar = dict.fromkeys(
        ("short sentence", "fragment"), Signal(-1, of_link=False, aspect=WORDING)
    )

    def values(self, orders: Arrangement) -> Columns:
        lengths = np.array([len(ids) - 2 for ids in orders.evidence.encoded.pieces])
        return {
            "short sentence": np.maximum(1 - lengths / _FULL_SENTENCE_PIECES, 0)[orders.orders],
            "fragment": 1.0 * (orders.evidence.singles["tense"] == 0)[orders.orders],
        }

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        is_fragment = signal == "fragment" and not written.evidence.singles["tense"][place]
        return "has no main verb" * is_fragment
