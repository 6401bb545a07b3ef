"""The light model's signals: what each place of an order contributes, before it is weighted."""

from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.order_tables import distinct_windows
from segue.models.light.evidence import TRANSITIONS, Columns, Evidence
from segue.signals.cues import NEED_KINDS

REACH = 12
"""A sentence is compared with this many before it, so that time grows in line with length."""
PRONOUN_REACH, COMPANY_REACH = 2, 3
AT_HOME_ABOVE = 0.5  # log odds of belonging
SAME_WORDS_FROM, SAME_PHRASES_FROM, SAME_MEANING_FROM = 0.35, 0.2, 0.75


class Signal(NamedTuple):
    group: str
    sign: int
    """The sign that its weight must have, so that its reason is true; 0 if either may be."""
    of_link: bool = True
    """Whether it counts in the strength of the link into its sentence."""


SIGNALS = {
    "opens": Signal("encoder", 1, of_link=False),
    "first": Signal("encoder", 1, of_link=False),
    "closes": Signal("encoder", 1, of_link=False),
    "last": Signal("encoder", 1, of_link=False),
    "before": Signal("encoder", 1, of_link=False),
    "lead": Signal("encoder", 1, of_link=False),
    "follows": Signal("encoder", 1),
    "link": Signal("encoder", 1),
    "weak link": Signal("encoder", -1),
    "backwards link": Signal("encoder", -1),
    "unrelated": Signal("encoder", -1),
    "out of place": Signal("encoder", -1),
    "stranger": Signal("encoder", -1),
    "next but one": Signal("encoder", 1, of_link=False),
    "likeness": Signal("encoder", 1),
    "near likeness": Signal("encoder", 1, of_link=False),
    "near words": Signal("entities", 1, of_link=False),
    "new paragraph": Signal("paragraphs", 1),
    **dict.fromkeys(TRANSITIONS.values(), Signal("entities", 1)),
    "no shared entity": Signal("entities", -1),
    **{f"unmet {kind}": Signal("cues", -1) for kind in NEED_KINDS[:3]},
    **{f"late {kind}": Signal("cues", -1) for kind in NEED_KINDS[1:]},
    "opening connective": Signal("cues", -1, of_link=False),
    "tense shift": Signal("cues", -1),
    "year goes back": Signal("cues", -1),
    "same words": Signal("repetition", -1),
    "same phrases": Signal("repetition", -1),
    "same meaning": Signal("repetition", -1),
    "recycled phrases": Signal("repetition", -1, of_link=False),
    **{
        f"{source} {place}": Signal("domain", 0, of_link=False)
        for source in ("wording", "meaning")
        for place in ("place", "first", "last")
    },
    "domain link": Signal("domain", 0),
    "domain lead": Signal("domain", 0, of_link=False),
}
REPETITIONS = {
    "same words": ("same_words", SAME_WORDS_FROM),
    "same phrases": ("same_phrases", SAME_PHRASES_FROM),
    "same meaning": ("cosine", SAME_MEANING_FROM),
}


def softplus(values: Floats) -> Floats:
    return np.logaddexp(0, values)


class Arrangement:
    """Orders of one length, with the evidence on each pair that lies within reach in one of them.

    An order may repeat a sentence or leave some out. Arrays here are orders by places.
    """

    def __init__(self, evidence: Evidence, orders: Ints) -> None:
        self.evidence, self.orders = evidence, orders
        n = orders.shape[1]
        self.gaps = range(1, min(REACH + 1, n))
        ends = np.hstack(
            [np.stack([orders[:, :-gap], orders[:, gap:]], axis=-1) for gap in self.gaps]
        )
        pairs, where = distinct_windows(ends.reshape(-1, 2), 2)
        edges = np.cumsum([n - gap for gap in self.gaps])[:-1]
        self._where = np.split(where.reshape(len(orders), -1), edges, axis=1)
        self.ahead, self.back = evidence.pairs(pairs), evidence.pairs(pairs[:, ::-1])
        self._pairs = pairs

    def signals(self) -> Columns:
        return (
            self._edges()
            | self._links()
            | self._nearness()
            | self._precedence()
            | self._needs()
            | self._repeats()
        )

    def at(self, gap: int, values: Floats, at_earlier: bool = False) -> Floats:
        """Values of the pairs `gap` apart, put at each pair's later place, and 0 elsewhere."""
        spread = np.zeros(self.orders.shape, dtype=values.dtype)
        spread[:, slice(-gap) if at_earlier else slice(gap, None)] = values[self._where[gap - 1]]
        return spread

    def unmet(self) -> tuple[dict[str, Ints], Ints]:
        """By kind, the needs that nothing earlier meets; and those that something later would."""
        earlier = np.bitwise_or.accumulate([self.at(gap, self.ahead["met"]) for gap in self.gaps])
        later = np.bitwise_or.reduce([self.at(gap, self.back["met"], True) for gap in self.gaps])
        near = earlier[:PRONOUN_REACH][-1]
        unmet = {
            kind: needs[self.orders] & ~(near if kind == "pronoun" else earlier[-1])
            for kind, needs in self.evidence.needs.items()
        }
        return unmet, later

    def repetition(self, name: str) -> Floats:
        """Gaps by orders by places: how far a sentence repeats the one that gap before it."""
        column, start = REPETITIONS[name]
        excess = np.maximum(self.ahead[column] - start, 0) / (1 - start)
        return np.array([self.at(gap, excess) for gap in self.gaps])

    def breaks(self) -> Floats:
        """How far a paragraph break stands at each place. It stays there when sentences move, and
        means less the more sentences have one."""
        starts = self.evidence.starts_paragraph
        places = self.orders.min(axis=1, keepdims=True) + np.arange(self.orders.shape[1])
        return starts.take(places, mode="clip") * (1 - starts[1:].mean()) * (places > places[:, :1])

    def company(self) -> Floats:
        """The mean log odds that a sentence is from one text with those before it, and with those
        after it: two layers, equal at either end of the text."""
        mutual = (self.ahead["belongs"] + self.back["belongs"]) / 2
        near = self.gaps[:COMPANY_REACH]
        totals, counts = (
            np.sum([[self.at(gap, v, side) for side in (False, True)] for gap in near], axis=0)
            for v in (mutual, np.ones(len(mutual)))
        )
        means = totals / np.maximum(counts, 1)
        return np.where(counts > 0, means, means[::-1])

    def _edge(self, place: int, values: Floats) -> Floats:
        spread = np.zeros(self.orders.shape)
        spread[:, place] = values[self.orders[:, place]]
        return spread

    def _edges(self) -> Columns:
        singles = self.evidence.singles
        edges = {
            "opens": self._edge(0, -softplus(-singles["opens"])),
            "closes": self._edge(-1, -softplus(-singles["closes"])),
            "opening connective": self._edge(0, self.evidence.has_connective),
        }
        for name, values in singles.items():
            if name.endswith(("first", "last")):
                edges[name] = self._edge(0 if name.endswith("first") else -1, values)
        return edges

    def _links(self) -> Columns:
        ahead = self.ahead
        plain = [*TRANSITIONS.values(), "no shared entity", "tense shift", "year goes back"]
        values = {
            **{
                name: ahead[name]
                for name in [*plain, "follows", "link", "domain link"]
                if name in ahead
            },
            "weak link": softplus(-ahead["link"]),
            "backwards link": softplus(self.back["follows"] - ahead["follows"]),
            "unrelated": softplus(-ahead["belongs"]),
        }
        links = {name: self.at(1, pair_values) for name, pair_values in values.items()}
        company = self.company()
        return links | {
            "out of place": softplus(-company.mean(axis=0)),
            # At a change of subject a sentence still fits one side. A stranger fits neither.
            "stranger": np.maximum(AT_HOME_ABOVE - company.max(axis=0), 0),
        }

    def _nearness(self) -> Columns:
        """Like sentences stand close together. Likeness stops counting where repetition begins."""
        likeness = np.minimum(self.ahead["cosine"], SAME_MEANING_FROM)
        words = np.minimum(self.ahead["same_words"], SAME_WORDS_FROM)
        near = self.gaps[:COMPANY_REACH]
        return {
            "next but one": self.at(2, self.ahead["link"])
            if 2 in near
            else np.zeros(self.orders.shape),
            "likeness": self.at(1, likeness),
            "near likeness": np.sum([self.at(gap, likeness) / gap for gap in near], axis=0),
            "near words": np.sum([self.at(gap, words) / gap for gap in near], axis=0),
        }

    def _precedence(self) -> Columns:
        margins: Columns = {
            name: self.ahead[name] - self.back[name]
            for name in ("before", "lead", "domain lead")
            if name in self.ahead
        }
        margins["lead"] = np.log(2) - softplus(-margins["lead"])
        for name, values in self.evidence.singles.items():
            if name.endswith("place"):
                margins[name] = values[self._pairs[:, 1]] - values[self._pairs[:, 0]]
        pairs_a_sentence = sum(where.shape[1] for where in self._where) / self.orders.shape[1]
        return {
            name: np.sum([self.at(gap, margin) for gap in self.gaps], axis=0) / pairs_a_sentence
            for name, margin in margins.items()
        }

    def _needs(self) -> Columns:
        unmet, later = self.unmet()
        masks = {f"unmet {kind}": mask for kind, mask in unmet.items()}
        masks |= {f"late {kind}": mask & later for kind, mask in unmet.items()}
        return {
            name: np.sqrt(np.bitwise_count(mask), dtype=float)
            for name, mask in masks.items()
            if name in SIGNALS
        }

    def _repeats(self) -> Columns:
        """A sentence that was said before counts however far back that was."""
        wording = self.evidence.wording[self.orders]
        by_wording = np.argsort(wording, axis=1, kind="stable")
        again = np.diff(np.take_along_axis(wording, by_wording, axis=1), prepend=-1) == 0
        same = np.zeros(wording.shape)
        np.put_along_axis(same, by_wording, again, axis=1)
        return {name: np.maximum(self.repetition(name).max(axis=0), same) for name in REPETITIONS}
