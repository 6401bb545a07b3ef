"""The group `mentions`, which needs no grammar: a name's first mention, and years."""

import re
from typing import ClassVar, NamedTuple

import numpy as np

from segue.core.arrays import Columns, Ints
from segue.signals.group import Arrangement, Evidence, Group, Signal, precedence

_WORD_OR_MARK = re.compile(r"[^\W\d_]+|[^\w\s-]")
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_STEM = 5  # letters: in many languages a name changes its ending


class _Mentions(NamedTuple):
    in_full: set[str]
    """Names that follow another, as "Curie" does in "Marie Curie"."""
    short: dict[str, str]
    """Names that stand alone, each as it is written."""
    year: int


class Mentions(Group[list[_Mentions]]):
    signals: ClassVar = dict.fromkeys(
        ("late short name", "year goes back"), Signal(-1, family="cues")
    )

    def read(self, evidence: Evidence) -> list[_Mentions]:
        return list(map(_mentions_of, evidence.document.texts))

    def pairs(self, evidence: Evidence, pairs: Ints) -> Columns:
        own = evidence.of(self)
        years = np.array([each.year for each in own])[pairs]
        return {
            "introduces": np.array([1.0 * bool(_met(own[i], own[j])) for i, j in pairs.tolist()]),
            "year goes back": 1.0 * ((years[:, 0] > years[:, 1]) & (years[:, 1] > 0)),
        }

    def values(self, orders: Arrangement) -> Columns:
        earlier, later = (
            np.max([orders.at(gap, side["introduces"], is_back) for gap in orders.gaps], axis=0)
            for side, is_back in ((orders.ahead, False), (orders.back, True))
        )
        return {
            "late short name": later * (1 - earlier),
            "year goes back": orders.at(1, orders.ahead["year goes back"]),
        }

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        own = written.evidence.of(self)
        if signal == "year goes back":
            return f"goes back from {own[place - 1].year} to {own[place].year}"
        names = (name for later in own[place + 1 :] for name in _met(later, own[place]))
        return next(map("'{}' comes before the full name".format, names), "")

    def tables(self, evidence: Evidence) -> Columns:
        pairs = evidence.all_pairs
        return {f"before: {n}": precedence(pairs[n]) for n in ("introduces", "year goes back")}


def _met(full: _Mentions, short: _Mentions) -> list[str]:
    return [name for stem, name in short.short.items() if stem in full.in_full]


def _mentions_of(text: str) -> _Mentions:
    words = ["", *_WORD_OR_MARK.findall(text), ""]
    is_name = [len(word) > 2 and word.istitle() for word in words]
    in_full, short = set(), {}
    for at in range(1, len(words) - 1):
        if is_name[at] and not is_name[at + 1]:
            if not is_name[at - 1]:
                short[words[at][:_STEM]] = words[at]
            else:
                in_full.add(words[at][:_STEM])
    years = _YEAR.findall(text)
    short = {stem: name for stem, name in short.items() if stem not in in_full}
    return _Mentions(in_full, short, int(years[0]) if years else 0)
