"""The group `repetition`: words, phrases or a meaning that an earlier sentence had."""

from typing import ClassVar, NamedTuple

import numpy as np

from segue.annotation.normalise import normalise
from segue.core.arrays import Columns, Floats, Ints
from segue.signals.group import REPETITION, Arrangement, Evidence, Group, Signal
from segue.signals.overlap import recycled_shares

SAME_WORDS_FROM, SAME_PHRASES_FROM, SAME_MEANING_FROM = 0.35, 0.2, 0.75
_LIKENESSES = {
    "same words": ("same_words", SAME_WORDS_FROM),
    "same phrases": ("same_phrases", SAME_PHRASES_FROM),
    "same meaning": ("cosine", SAME_MEANING_FROM),
}
_PLAIN_REPETITION = 0.5


class Repeats(NamedTuple):
    first_said: Ints
    """For each sentence, the first that differs from it only in case and punctuation."""
    recycled: Floats


class Repetition(Group[Repeats]):
    """Setting: how many word pieces make a `phrase`, if not three."""

    signals: ClassVar = {
        **dict.fromkeys(_LIKENESSES, Signal(-1, aspect=REPETITION)),
        "recycled phrases": Signal(-1, of_link=False, aspect=REPETITION, family="recycling"),
    }

    def read(self, evidence: Evidence) -> Repeats:
        texts = (normalise(text).casefold() for text in evidence.document.texts)
        firsts: dict[str, int] = {}
        said = [firsts.setdefault("".join(filter(str.isalnum, t)), i) for i, t in enumerate(texts)]
        recycled = recycled_shares(evidence.encoded.pieces, self.settings.get("phrase", 3))
        return Repeats(np.array(said), np.sqrt(recycled))

    def values(self, orders: Arrangement) -> Columns:
        """A sentence that was said before counts however far back that was."""
        said, recycled = (values[orders.orders] for values in orders.evidence.of(self))
        by_wording = np.argsort(said, axis=1, kind="stable")
        again = np.diff(np.take_along_axis(said, by_wording, axis=1), prepend=-1) == 0
        same = np.zeros(said.shape)
        np.put_along_axis(same, by_wording, again, axis=1)
        values: Columns = {"recycled phrases": recycled.astype(float)}
        for name in _LIKENESSES:
            excess = _excess(orders.ahead, name)
            values[name] = np.max([same, *(orders.at(gap, excess) for gap in orders.gaps)], axis=0)
        return values

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        if signal not in _LIKENESSES:
            return ""
        if (first := written.evidence.of(self).first_said[place]) != place:
            return f"repeats sentence {first + 1}"
        rows = written.into(place)
        near = {column: written.ahead[column][rows] for column, _ in _LIKENESSES.values()}
        by_gap = np.mean([_excess(near, name) for name in _LIKENESSES], axis=0)
        is_plain = bool(by_gap.max() > _PLAIN_REPETITION)
        return f"nearly repeats sentence {place - by_gap.argmax()}" * is_plain


def _excess(pairs: Columns, name: str) -> Floats:
    column, start = _LIKENESSES[name]
    return np.maximum(pairs[column] - start, 0) / (1 - start)
