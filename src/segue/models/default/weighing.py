"""Signals -> terms. A term is 0 where a sentence is as in typical sound prose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from segue.core.arrays import Floats
from segue.models.default.disorder import DISORDER, disorder_term, running_prose
from segue.models.default.places import Joint, Place
from segue.models.default.signals import FLOW, SIGNALS
from segue.models.light.evidence import Columns

_BY_PAIRS = ("pair link", "pair order")
_JOINTS = frozenset(Joint)


@dataclass(frozen=True)
class Weighing:
    """All that is fitted on top of the probes."""

    weights: Mapping[str, float]
    typical: Mapping[str, float] = field(default_factory=dict)
    """Each signal's mean in sound prose."""
    plainly_low: Mapping[str, float] = field(default_factory=dict)
    """Below this a signal gets its words: few sentences of sound prose are."""
    excuses: Mapping[str, float] = field(default_factory=dict)
    """For each joint, the share of a link's shortfall that it makes up."""
    typical_link: float = 0.0
    link_slope: float = 1.0
    emphasis: Mapping[str, float] = field(default_factory=dict)
    """Multipliers of terms, fitted to ratings. Links are judged without them."""
    order_weights: Mapping[str, float] = field(default_factory=dict)
    disorder: Mapping[str, float] = field(default_factory=dict)

    def centred(self, signals: Columns, places: Sequence[Place]) -> Columns:
        has_link = np.array([place.parent >= 0 for place in places])
        # The light model knows no lists: it would judge an item by its sibling.
        in_turn = np.array(
            [p.joint != Joint.ITEM and p.parent == at - 1 for at, p in enumerate(places)]
        )
        centred = {name: values - self.typical.get(name, 0) for name, values in signals.items()}
        for name in centred.keys() & SIGNALS.keys():
            centred[name] *= (has_link | (not SIGNALS[name].of_link)) & (
                in_turn | (name not in _BY_PAIRS)
            )
        return centred

    def terms(self, signals: Columns, places: Sequence[Place]) -> Columns:
        centred = self.centred(signals, places)
        terms = {name: weight * centred[name] for name, weight in self.weights.items() if weight}
        shortfall = np.maximum(self.typical_link - link_values(terms), 0)
        joints = np.array([place.joint for place in places])
        for joint, share in self.excuses.items():
            if (is_here := joints == joint).any():
                terms[joint] = shortfall * is_here * share * _telling(joint, is_here)
        if self.disorder:
            signs = self.signs_of_order(centred)
            terms[DISORDER] = disorder_term(self.disorder, signs, running_prose(places))
        return terms

    def signs_of_order(self, centred: Columns) -> list[Floats]:
        """The light model's gain counts by its weight, which follows its scale when it adapts."""
        return [centred["follows"], self.weights["pair link"] * centred["pair gain"]]

    def emphasised(self, terms: Columns) -> Columns:
        return {name: self.emphasis.get(name, 1) * values for name, values in terms.items()}


def aspect_of(term: str) -> str:
    return SIGNALS[term].aspect if term in SIGNALS else FLOW


def link_values(terms: Columns) -> Floats:
    zeros = np.zeros_like(next(iter(terms.values())))
    of_links = (
        v for n, v in terms.items() if n in _JOINTS or (n in SIGNALS and SIGNALS[n].of_link)
    )
    return sum(of_links, zeros)


def _telling(joint: str, is_here: Floats) -> float:
    """A break means less the more sentences have one, so none is gained by breaking everywhere."""
    if joint not in (Joint.PARAGRAPH, Joint.HEADING):
        return 1.0
    return float(min(1, 1.5 * (1 - is_here[1:].mean())))
