"""Signals -> terms. The total is the terms' mean over the sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from segue.core.arrays import Columns, Floats, Ints
from segue.core.order_tables import Tables
from segue.models.calibration import Calibration
from segue.models.weighted.disorder import DISORDER, disorder_term
from segue.progress import steps
from segue.signals.group import REPETITION, Arrangement, Evidence
from segue.signals.structure import RUNNING_PROSE

TABLES, TEXT = "tables", "text"
"""Keys under `weights` in `model.json`. `text` scores a text. A model with slow groups also has
`tables`, over its quick ones. Any other key, such as `source`, serves records with that field."""
PARTS = ("opens", "closes", "follows", "before")
_PLACES_AT_ONCE = 30_000


@dataclass(frozen=True)
class Weights:
    """All that is fitted on top of the networks. Weights go by name, so signals can be added."""

    groups: Sequence[str]
    """Those whose signals it weighs. No two of them may have a signal of the same name."""
    signals: Mapping[str, float] = field(default_factory=dict)
    typical: Mapping[str, float] = field(default_factory=dict)
    """A signal's mean in sound prose, which is taken off it."""
    plainly_low: Mapping[str, float] = field(default_factory=dict)
    """A signal that is named here gets its words only below this value."""
    disorder: Mapping[str, float] = field(default_factory=dict)
    emphasis: Mapping[str, float] = field(default_factory=dict)
    """Multipliers of terms, fitted to ratings. Links are judged without them."""
    aspects: Sequence[str] = ()
    """Those that a result tells apart."""
    calibration: Calibration = field(default_factory=Calibration)
    typical_link: float = 0.0
    """The median of sound prose's links, each as the sum of its terms."""
    link_slope: float = 1.0
    least_move_gain: float | None = None
    """What a move must add to the sum of the terms, in a text of eight, to be suggested."""
    order: Mapping[str, float] = field(default_factory=dict)
    """Of the signals for ordering. Telling a text from a damaged copy leans on links, while finding
    the right order needs precedence more, and needs log odds that are true to scale."""
    merits: Mapping[str, float] = field(default_factory=dict)
    """Of signals that are added to the total only to choose among a few orders."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "calibration": Calibration(**stored.get("calibration", {}))})

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, (), {})}

    def centred(self, orders: Arrangement, names: Sequence[str]) -> Columns:
        values = orders.values(self.groups)
        centred = {name: values[name] - self.typical.get(name, 0) for name in names}
        return {name: np.where(np.isnan(own), 0, own) for name, own in centred.items()}

    def plain_terms(self, orders: Arrangement) -> Columns:
        signals = orders.evidence.signals(self.groups)
        centred = self.centred(orders, list(self.signals))
        terms = {name: weight * centred[name] for name, weight in self.signals.items()}
        links = [name for name in terms if signals[name].of_link]
        excused = (n for n in links if not signals[n].excuses and signals[n].aspect != REPETITION)
        shortfall = np.maximum(self.typical_link - _sum(terms, list(excused), orders), 0)
        terms |= {name: terms[name] * shortfall for name in links if signals[name].excuses}
        if self.disorder:
            centred = self.centred(orders, [*self.disorder.keys() & orders.values(self.groups)])
            is_prose = orders.values(self.groups)[RUNNING_PROSE][0]
            terms[DISORDER] = disorder_term(self.disorder, centred, is_prose)
        return terms

    def terms(self, orders: Arrangement) -> Columns:
        return {n: self.emphasis.get(n, 1) * own for n, own in self.plain_terms(orders).items()}

    def links(self, orders: Arrangement) -> Floats:
        """The strength of the link into each place, before it is scaled."""
        signals = orders.evidence.signals(self.groups)
        return _sum(
            self.plain_terms(orders), [n for n in self.signals if signals[n].of_link], orders
        )

    def totals(self, evidence: Evidence, orders: Ints) -> Floats:
        step = max(1, _PLACES_AT_ONCE // orders.shape[1])
        chunks = (Arrangement(evidence, orders[at:][:step]) for at in range(0, len(orders), step))
        return np.concatenate([total_of(self.terms(chunk)) for chunk in steps(chunks)])

    def order_signals(
        self, evidence: Evidence, proposed: Tables | None = None, effort: float = 1
    ) -> Columns:
        """With the tables that the quick groups `proposed`, those of the slow groups."""
        signals: Columns = {f"{p}: {TABLES}": getattr(proposed, p) for p in PARTS if proposed}
        for group in (evidence.groups[name] for name in self.groups):
            own = (
                group.slow_tables(evidence, proposed, effort)
                if proposed
                else group.tables(evidence)
            )
            signals |= own
        return signals

    def tables(
        self, evidence: Evidence, proposed: Tables | None = None, effort: float = 1
    ) -> Tables:
        signals, sums = self.order_signals(evidence, proposed, effort), dict[str, Any]()
        for name, weight in self.order.items():
            part = name.partition(":")[0]
            sums[part] = sums.get(part, 0) + weight * signals[name]
        return Tables.of(len(evidence.document), **sums)


def total_of(terms: Columns) -> Floats:
    return np.sum(list(terms.values()), axis=0).mean(axis=1)


def _sum(terms: Columns, names: Sequence[str], orders: Arrangement) -> Floats:
    return sum((terms[name] for name in names), np.zeros(orders.orders.shape))
