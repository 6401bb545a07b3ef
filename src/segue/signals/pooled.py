"""The group `pooled`: the quick groups' signals in a few sums, to be weighed beside slow ones."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from segue.core.arrays import Columns, Floats
from segue.signals.group import REPETITION, Arrangement, Evidence, Group, Signal, Stored
from segue.signals.places import Joint

_SAME_ITEM_ABOVE = 0.75  # below it, a list's parallel wording is no repetition
_SHUFFLED_PLACES = 400


class Pooled(Group[Floats]):
    """It sums by the model's `tables` weights. `pair gain` is the sum, less that of shuffles."""

    signals: ClassVar = {
        "pair link": Signal(),
        "pair order": Signal(of_link=False),
        "said before": Signal(of_link=False, aspect=REPETITION),
    }

    def __init__(self, settings: Mapping[str, Any], model: Stored) -> None:
        super().__init__(settings, model)
        tables = model.settings["weights"]["tables"]
        self._groups, self._weights = tables["groups"], tables["signals"]

    def read(self, evidence: Evidence) -> Floats:
        """The sums' mean at each place, over shuffles that do not depend on the order given."""
        texts, rng = evidence.document.texts, np.random.default_rng(0)
        by_content = sorted(range(len(texts)), key=texts.__getitem__)
        count = -(-_SHUFFLED_PLACES // len(texts))
        shuffles = Arrangement(evidence, rng.permuted(np.tile(by_content, (count, 1)), axis=1))
        return np.add(*self._sums(shuffles)).mean(axis=0)

    def values(self, orders: Arrangement) -> Columns:
        (link, order), places = self._sums(orders), orders.places
        quick, document = orders.values(self._groups), orders.evidence.document
        said = (quick["same words"] + quick["same meaning"]) / 2
        if len(places) == len(document):
            in_list = np.array([document.block_of(at).depth > 0 for at in range(len(places))])
            said = np.where(in_list & (said < _SAME_ITEM_ABOVE), 0, said)
        # The quick groups know no lists: they would judge an item by its sibling.
        in_turn = np.array(
            [p.joint != Joint.ITEM and p.parent == at - 1 for at, p in enumerate(places)]
        )
        return {
            "pair link": np.where(in_turn & (np.arange(len(places)) > 0), link, np.nan),
            "pair order": np.where(in_turn, order, np.nan),
            "pair gain": link + order - orders.evidence.of(self)[: len(places)],
            "said before": -said,
        }

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        """Those of the costliest signal in the sum that has any."""
        values = written.values(self._groups)
        costs = {
            name: self._weights[name] * values[name][0, place]
            for name in self._members(written.evidence, signal)
            if name != "no shared entity"  # true of much good prose
        }
        costly = (name for name in sorted(costs, key=costs.__getitem__) if costs[name] < 0)
        return next(filter(None, (written.words(self._groups, n, place) for n in costly)), "")

    def _sums(self, orders: Arrangement) -> list[Floats]:
        values, zeros = orders.values(self._groups), np.zeros(orders.orders.shape)
        members = (self._members(orders.evidence, own) for own in ("pair link", "pair order"))
        return [sum((self._weights[n] * values[n] for n in own), zeros) for own in members]

    def _members(self, evidence: Evidence, signal: str) -> list[str]:
        return [
            name
            for name, own in evidence.signals(self._groups).items()
            if name in self._weights and not own.excuses and _sum_of(own) == signal
        ]


def _sum_of(signal: Signal) -> str:
    if signal.aspect == REPETITION:
        return "said before"
    return "pair link" if signal.of_link else "pair order"
