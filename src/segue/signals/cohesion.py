"""The group `cohesion`, from the parse: shared entities, references, tenses and years."""

from typing import ClassVar

import numpy as np

from segue.core.arrays import Columns, Ints
from segue.core.document import Role
from segue.signals.cues import NEED_KINDS, Cues, read_cues
from segue.signals.group import Arrangement, Evidence, Group, Signal, precedence

_ROLES = (Role.SUBJECT, Role.OBJECT, Role.OTHER)
_TRANSITIONS = {(a, b): f"entity {a.symbol}{b.symbol}" for a in _ROLES for b in _ROLES}
_PRONOUN_REACH = 2
_NEEDS = {
    "unmet pronoun": "'{}' has nothing to refer to",
    "unmet demonstrative": "'{}' has not been mentioned",
    "unmet definite": "'{}' has not been introduced",
    "late demonstrative": "'{}' is only introduced later",
    "late definite": "'{}' is only introduced later",
    "late short name": "'{}' comes before the full name",
}
_OF_NEIGHBOURS = (*_TRANSITIONS.values(), "no shared entity", "tense shift", "year goes back")


class Cohesion(Group[list[Cues]]):
    needs_parse = True
    signals: ClassVar = {
        **dict.fromkeys(_TRANSITIONS.values(), Signal(family="entities")),
        "no shared entity": Signal(-1, family="entities"),
        **dict.fromkeys((*_NEEDS, "tense shift", "year goes back"), Signal(-1, family="cues")),
        "opening connective": Signal(-1, of_link=False, family="opening"),
    }

    def read(self, evidence: Evidence) -> list[Cues]:
        return [read_cues(sentence, self.language) for sentence in evidence.document.sentences]

    def singles(self, evidence: Evidence) -> Columns:
        """Under each kind of need, a sentence's needs of that kind, as bits."""
        cues = evidence.of(self)
        columns = {
            "connective": [bool(own.connective) for own in cues],
            "tense": [own.tense for own in cues],
            "year": [own.year for own in cues],
            **{k: [_bits([n.kind == k for n in own.needs]) for own in cues] for k in NEED_KINDS},
        }
        return {name: np.array(values) for name, values in columns.items()}

    def pairs(self, evidence: Evidence, pairs: Ints) -> Columns:
        cues, met = evidence.of(self), []
        transitions: Columns = {name: np.zeros(len(pairs)) for name in _TRANSITIONS.values()}
        for row, (i, j) in enumerate(pairs.tolist()):
            earlier, later = cues[i], cues[j]
            for entity in earlier.roles.keys() & later.roles.keys():
                transitions[_TRANSITIONS[earlier.roles[entity], later.roles[entity]]][row] = 1
            met.append(_bits([need.key in earlier.offers for need in later.needs]))
        years, tenses = evidence.singles["year"][pairs], evidence.singles["tense"][pairs]
        return transitions | {
            "no shared entity": 1.0 * ~np.any(list(transitions.values()), axis=0),
            "met": np.array(met),  # the later sentence's needs that the earlier one meets
            "tense shift": 1.0 * (tenses[:, 0] * tenses[:, 1] < 0),
            "year goes back": 1.0 * ((years[:, 0] > years[:, 1]) & (years[:, 1] > 0)),
        }

    def values(self, orders: Arrangement) -> Columns:
        """Beside each signal of needs stand, as bits, those that its words may name."""
        values = {name: orders.at(1, orders.ahead[name]) for name in _OF_NEIGHBOURS}
        values["opening connective"] = orders.at_edge(0, orders.evidence.singles["connective"])
        ahead, back = (
            np.array([orders.at(gap, side["met"], is_back) for gap in orders.gaps], dtype=np.int64)
            for side, is_back in ((orders.ahead, False), (orders.back, True))
        )
        earlier, later = np.bitwise_or.accumulate(ahead), np.bitwise_or.reduce(back)
        for name in _NEEDS:
            when, _, kind = name.partition(" ")
            met = earlier[:_PRONOUN_REACH][-1] if kind == "pronoun" else earlier[-1]
            unmet = orders.evidence.singles[kind][orders.orders].astype(np.int64) & ~met
            named = unmet = unmet & later if when == "late" else unmet
            if when == "unmet" and kind != "pronoun":
                named = unmet & ~later
            values[name] = np.sqrt(np.bitwise_count(unmet), dtype=float)
            values[f"{name}, as bits"] = named
        return values

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        cues = written.evidence.of(self)
        own = cues[place]
        if signal in _NEEDS:
            bits = int(written.values(["cohesion"])[f"{signal}, as bits"][0, place])
            named = (need.words for bit, need in enumerate(own.needs) if bits >> bit & 1)
            return next(map(_NEEDS[signal].format, named), "")
        match signal:
            case "opening connective":
                return f"opens with '{own.connective}', which needs something before it"
            case "no shared entity" if not any(need.kind == "pronoun" for need in own.needs):
                return f"shares no noun with sentence {place}"
            case "tense shift":
                return f"shifts to the {'present' if own.tense > 0 else 'past'} tense"
            case "year goes back":
                return f"goes back from {cues[place - 1].year} to {own.year}"
        return ""

    def tables(self, evidence: Evidence) -> Columns:
        singles, pairs = evidence.singles, evidence.all_pairs
        tables = {
            "opens: connective": singles["connective"],
            "before: year goes back": precedence(pairs["year goes back"]),
            **{f"follows: {name}": pairs[name] for name in ("tense shift", *_TRANSITIONS.values())},
        }
        for kind in NEED_KINDS:
            needs = singles[kind].astype(np.int64)
            met = np.sqrt(np.bitwise_count(pairs["met"].astype(np.int64) & needs), dtype=float)
            tables[f"opens: {kind}"] = 1.0 * (needs > 0)
            tables |= {f"follows: {kind}": met, f"before: {kind}": precedence(met)}
        return tables


def _bits(flags: list[bool]) -> int:
    return sum(flag << bit for bit, flag in enumerate(flags))
