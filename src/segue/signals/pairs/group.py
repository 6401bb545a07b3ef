"""The group `pairs`: what the encoder's heads say of each sentence's place and of each link."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from segue.core.arrays import Columns, Floats, Ints, softplus
from segue.core.lazy import cached_property
from segue.signals.encoder import (
    ENCODER_FILE,
    MAX_ENCODED_PIECES,
    PoolingEncoder,
    SentenceEncoder,
    TunedEncoder,
)
from segue.signals.group import TOPIC, Arrangement, Evidence, Group, Signal, Stored, precedence
from segue.signals.pairs.domain import PLACES, DomainHeads
from segue.signals.pairs.heads import HeadOutputs, Heads
from segue.signals.repetition import SAME_MEANING_FROM, SAME_WORDS_FROM

_NEAR = 3  # sentences
_AT_HOME_ABOVE, _STRANGER_BELOW, _CLEAR_ODDS = 0.5, -0.8, 1.0  # log odds


class Pairs(Group[HeadOutputs]):
    """Settings: the encoder's `row`, and the ids of its `definite_pieces`, such as "the".
    A model that pools the row's own states also says how many `layers` are run. A `centred`
    one judges an order against the other orders of the same sentences."""

    signals: ClassVar = {
        **dict.fromkeys(("opens", "first"), Signal(of_link=False, family="opening")),
        **dict.fromkeys(
            ("closes", "last", "before", "lead", "next but one", "near likeness", "near words"),
            Signal(of_link=False, family="order"),
        ),
        **dict.fromkeys(("follows", "link", "likeness"), Signal(family="links")),
        **dict.fromkeys(("weak link", "backwards link"), Signal(-1, family="links")),
        **dict.fromkeys(
            ("unrelated", "out of place", "stranger"), Signal(-1, aspect=TOPIC, family="links")
        ),
        **dict.fromkeys(
            (
                "domain lead",
                *(f"{by} {place}" for by in ("wording", "meaning") for place in PLACES),
            ),
            Signal(0, of_link=False, family="domain order"),
        ),
        "domain link": Signal(0, family="domain links"),
    }

    def __init__(self, settings: Mapping[str, Any], model: Stored) -> None:
        super().__init__(settings, model)
        self.heads = Heads(model.arrays, settings.get("definite_pieces", ()))
        self.domain = DomainHeads.from_arrays(model.arrays)
        self._arrays = model.arrays
        self._graph = None if "layers" in settings else model.files[ENCODER_FILE]

    @cached_property
    def encoder(self) -> SentenceEncoder:
        if self._graph:
            return TunedEncoder(self.row, self._graph)
        return PoolingEncoder(self.row, self.settings["layers"], self._arrays)

    def read(self, evidence: Evidence) -> HeadOutputs:
        return HeadOutputs(self.heads, evidence.encoded)

    def warnings(self, evidence: Evidence) -> list[str]:
        if not (count := sum(evidence.encoded.shortened)):
            return []
        return [
            f"the encoder read only the start and end of {count} sentence(s) "
            f"of over {MAX_ENCODED_PIECES} word pieces"
        ]

    def singles(self, evidence: Evidence) -> Columns:
        own = self.domain.singles(evidence.encoded) if self.domain else {}
        return evidence.of(self).singles | own

    def pairs(self, evidence: Evidence, pairs: Ints) -> Columns:
        values, hidden = evidence.of(self).pairs(pairs)
        return values | (self.domain.pairs(hidden) if self.domain else {})

    def values(self, orders: Arrangement) -> Columns:
        values = _edges(orders) | _links(orders) | _nearness(orders) | _precedence(orders)
        chance = _by_chance(orders) if self.settings.get("centred") else {}
        return values | {name: values[name] - own for name, own in chance.items()}

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        def linked(values: Floats) -> float:
            return float(values[written.into(place)[0]])

        if signal == "stranger" and written.orders.size > 2:
            excess = written.values(["pairs"])[signal][0, place]
            return "does not seem to belong here" * int(excess > _AT_HOME_ABOVE - _STRANGER_BELOW)
        if signal == "unrelated" and linked(written.ahead["belongs"]) < -_CLEAR_ODDS:
            return f"changes the subject of sentence {place}"
        if signal == "backwards link":
            gain = linked(written.back["link"]) - max(linked(written.ahead["link"]), 0)
            return f"would read better before sentence {place}" * (gain > _CLEAR_ODDS)
        return ""

    def tables(self, evidence: Evidence) -> Columns:
        singles, pairs = evidence.singles, evidence.all_pairs
        tables = {
            "opens: real opening": softplus(singles["opens"] + 1),
            "follows: reversed": pairs["follows"].T,
        }
        for name, values in singles.items():
            if name.endswith(("first", "opens")):
                tables[f"opens: {name}"] = values
            elif name.endswith(("last", "closes")):
                tables[f"closes: {name}"] = values
            elif name.endswith("place"):
                tables[f"before: {name}"] = precedence(values - values[:, None])
                tables[f"follows: {name}"] = np.abs(values - values[:, None])
        for name, table in pairs.items():
            if name in ("follows", "link", "belongs", "cosine", "domain link"):
                tables[f"follows: {name}"] = table
            if name in ("before", "lead", "link", "domain lead"):
                tables[f"before: {name}"] = precedence(table)
        return tables


def _edges(orders: Arrangement) -> Columns:
    singles = orders.evidence.singles
    return {
        "opens": orders.at_edge(0, -softplus(-singles["opens"])),
        "closes": orders.at_edge(-1, -softplus(-singles["closes"])),
        **{n: orders.at_edge(0, v) for n, v in singles.items() if n.endswith("first")},
        **{n: orders.at_edge(-1, v) for n, v in singles.items() if n.endswith("last")},
    }


def _links(orders: Arrangement) -> Columns:
    ahead, company = orders.ahead, _company(orders)
    of_pairs: Columns = {
        **{name: ahead[name] for name in ("follows", "link", "domain link") if name in ahead},
        "weak link": softplus(-ahead["link"]),
        "backwards link": softplus(orders.back["follows"] - ahead["follows"]),
        "unrelated": softplus(-ahead["belongs"]),
    }
    return {
        **{name: orders.at(1, values) for name, values in of_pairs.items()},
        "out of place": softplus(-company.mean(axis=0)),
        # At a change of subject a sentence still fits one side. A stranger fits neither.
        "stranger": np.maximum(_AT_HOME_ABOVE - company.max(axis=0), 0),
    }


def _by_chance(orders: Arrangement) -> Columns:
    """What a shuffle would get from the heads that only ever learned to compare orders.

    Their level is arbitrary, and differs between languages and genres.
    """
    n, singles = orders.orders.shape[1], orders.evidence.singles
    mutual = (orders.ahead["follows"] + orders.back["follows"]) / 2
    sums = np.sum([orders.at(gap, mutual) for gap in orders.gaps], axis=(0, 2))
    first, last = (singles[name][orders.orders].mean(axis=1) for name in ("first", "last"))
    return {
        "follows": np.outer(sums / sum(n - gap for gap in orders.gaps), np.arange(n) > 0),
        "first": np.outer(first, np.arange(n) == 0),
        "last": np.outer(last, np.arange(n) == n - 1),
    }


def _company(orders: Arrangement) -> Floats:
    """The mean log odds that a sentence is from one text with those before it, and with those
    after it: two layers, equal at either end of the text."""
    mutual, near = (orders.ahead["belongs"] + orders.back["belongs"]) / 2, orders.gaps[:_NEAR]
    totals, counts = (
        np.sum([[orders.at(gap, v, side) for side in (False, True)] for gap in near], axis=0)
        for v in (mutual, np.ones(len(mutual)))
    )
    means = totals / np.maximum(counts, 1)
    return np.where(counts > 0, means, means[::-1])


def _nearness(orders: Arrangement) -> Columns:
    """Like sentences stand close together. Likeness stops counting where repetition begins."""
    likeness = np.minimum(orders.ahead["cosine"], SAME_MEANING_FROM)
    words, near = np.minimum(orders.ahead["same_words"], SAME_WORDS_FROM), orders.gaps[:_NEAR]
    return {
        "next but one": orders.at(2, orders.ahead["link"]),
        "likeness": orders.at(1, likeness),
        "near likeness": np.sum([orders.at(gap, likeness) / gap for gap in near], axis=0),
        "near words": np.sum([orders.at(gap, words) / gap for gap in near], axis=0),
    }


def _precedence(orders: Arrangement) -> Columns:
    margins: Columns = {
        name: orders.ahead[name] - orders.back[name]
        for name in ("before", "lead", "domain lead")
        if name in orders.ahead
    }
    margins["lead"] = np.log(2) - softplus(-margins["lead"])
    for name, values in orders.evidence.singles.items():
        if name.endswith("place"):
            margins[name] = values[orders.pairs[:, 1]] - values[orders.pairs[:, 0]]
    pairs_a_sentence = sum(1 - gap / orders.orders.shape[1] for gap in orders.gaps)
    return {
        name: np.sum([orders.at(gap, margin) for gap in orders.gaps], axis=0) / pairs_a_sentence
        for name, margin in margins.items()
    }
