"""What a group of signals is, and what it is given: a document's evidence, in some orders."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from segue.core.arrays import Arrays, Columns, Floats, Ints
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables, all_pairs, distinct_windows
from segue.languages import get_language
from segue.pretrained.rows import ROWS, Pretrained
from segue.reading.record import Record
from segue.signals.encoder import Encoded
from segue.signals.places import Place, places_of, plain_places

FLOW, TOPIC, WORDING, REPETITION = "flow", "topic", "wording", "repetition"
REACH = 12
"""A sentence is compared with this many before it, so that time grows in line with length."""
_PAIRS_AT_ONCE = 2048
_WHOLE_TABLES_UP_TO = 16

T = TypeVar("T")


class Signal(NamedTuple):
    sign: int = 1
    """The sign that its weight must have, so that its words are true; 0 if either may be."""
    of_link: bool = True
    """Whether it counts in the strength of the link into its sentence."""
    aspect: str = FLOW
    family: str = ""
    """Ratings are few, so they move weights by family. Without one, they move by aspect."""
    excuses: bool = False
    """If so, it is multiplied by what its link falls short of the typical one."""


class Stored(Protocol):
    """A model's data, as its folder holds it."""

    @property
    def language(self) -> str: ...
    @property
    def settings(self) -> dict[str, Any]: ...
    @property
    def arrays(self) -> Arrays: ...
    @property
    def files(self) -> dict[str, Path]: ...


class Group(Generic[T]):
    """Built once for a model. Only `signals` and `values` are required."""

    signals: ClassVar[Mapping[str, Signal]]
    needs_parse = False
    is_slow = False
    """If so, it reads each order anew, and so judges only the few that the tables propose."""

    def __init__(self, settings: Mapping[str, Any], model: Stored) -> None:
        """`settings` are its own entry under `groups` in `model.json`."""
        self.settings, self.language = settings, get_language(model.language)

    @property
    def row(self) -> Pretrained:
        """The network that it runs on, if its settings name one."""
        if (pin := self.settings["row"]) not in ROWS:
            raise SetupError(f"the model runs on {pin}, unknown to this release. Upgrade Segue")
        return ROWS[pin]

    def read(self, evidence: "Evidence") -> T:
        """Its work on a document that no order changes. `evidence.of(group)` keeps the result."""
        raise NotImplementedError

    def values(self, orders: "Arrangement") -> Columns:
        """Each signal, as orders by places. It is NaN where it does not apply."""
        raise NotImplementedError

    def words(self, written: "Arrangement", signal: str, place: int) -> str:
        """A poor value in a reader's words, if they are plainly so. Sentences count from 1."""
        return ""

    def warnings(self, evidence: "Evidence") -> list[str]:
        return []

    def singles(self, evidence: "Evidence") -> Columns:
        """What it tells other groups, and the rules, of each sentence."""
        return {}

    def pairs(self, evidence: "Evidence", pairs: Ints) -> Columns:
        """What it tells them of rows (earlier, later)."""
        return {}

    def tables(self, evidence: "Evidence") -> Columns:
        """Signals for ordering, each named "part: signal" after the part of `Tables` it adds to."""
        return {}

    def slow_tables(self, evidence: "Evidence", proposed: Tables, effort: float) -> Columns:
        """More of them, from reading only the pairs that `proposed` favours."""
        return {}


class Evidence:
    """All that a model's groups know of one document. Nothing is read until it is asked for."""

    def __init__(
        self, groups: Mapping[str, Group[Any]], document: Document, record: Record, encoded: Encoded
    ) -> None:
        self.groups, self.document, self.record, self.encoded = groups, document, record, encoded
        self._read: dict[Group[Any], Any] = {}

    def of(self, group: Group[T]) -> T:
        if group not in self._read:
            self._read[group] = group.read(self)
        return self._read[group]

    def signals(self, groups: Iterable[str]) -> dict[str, Signal]:
        return {name: s for group in groups for name, s in self.groups[group].signals.items()}

    def places(self, count: int) -> list[Place]:
        """The structure stays where it is when sentences move. An excerpt has none."""
        return self._places if count == len(self.document) else plain_places(count)

    @cached_property
    def singles(self) -> Columns:
        return {n: v for group in self.groups.values() for n, v in group.singles(self).items()}

    def pairs(self, pairs: Ints) -> Columns:
        """Columns of values for rows (earlier, later). A long text is only ever read in a band."""
        if len(self.document) <= _WHOLE_TABLES_UP_TO:
            return {name: table[pairs[:, 0], pairs[:, 1]] for name, table in self.all_pairs.items()}
        return self._computed(pairs)

    @cached_property
    def all_pairs(self) -> Columns:
        n = len(self.document)
        return {name: values.reshape(n, n) for name, values in self._computed(all_pairs(n)).items()}

    def _computed(self, pairs: Ints) -> Columns:
        chunks = [
            {n: v for group in self.groups.values() for n, v in group.pairs(self, some).items()}
            for some in np.split(pairs, range(_PAIRS_AT_ONCE, len(pairs), _PAIRS_AT_ONCE))
        ]
        return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}

    @cached_property
    def _places(self) -> list[Place]:
        return places_of(self.document)


class Arrangement:
    """Orders of one length, with the evidence on each pair that lies within reach in one of them.

    An order may repeat a sentence or leave some out. Arrays here are orders by places.
    """

    def __init__(self, evidence: Evidence, orders: Ints) -> None:
        self.evidence, self.orders = evidence, orders
        self.gaps = range(1, min(REACH + 1, orders.shape[1]))
        self._values: dict[str, Columns] = {}

    def values(self, groups: Iterable[str]) -> Columns:
        values: Columns = {}
        for group in groups:
            if group not in self._values:
                self._values[group] = self.evidence.groups[group].values(self)
            values |= self._values[group]
        return values

    def words(self, groups: Iterable[str], signal: str, place: int) -> str:
        owners = (self.evidence.groups[name] for name in groups)
        return next((g.words(self, signal, place) for g in owners if signal in g.signals), "")

    @cached_property
    def places(self) -> list[Place]:
        return self.evidence.places(self.orders.shape[1])

    @cached_property
    def ahead(self) -> Columns:
        """`Evidence.pairs` of the pairs within reach. `at` puts such a column in its places."""
        return self.evidence.pairs(self.pairs)

    @cached_property
    def back(self) -> Columns:
        """The same, with each pair the other way round."""
        return self.evidence.pairs(self.pairs[:, ::-1])

    @property
    def pairs(self) -> Ints:
        return self._within_reach[0]

    def at(self, gap: int, values: Floats, at_earlier: bool = False) -> Floats:
        """Values of the pairs `gap` apart, put at each pair's later place, and 0 elsewhere."""
        spread = np.zeros(self.orders.shape, dtype=values.dtype)
        if gap in self.gaps:
            where = self._within_reach[1][gap - 1]
            spread[:, slice(-gap) if at_earlier else slice(gap, None)] = values[where]
        return spread

    def into(self, place: int) -> list[int]:
        """Of `pairs`, those that end at a place of the first order, the nearest first."""
        return [self._within_reach[1][gap - 1][0, place - gap] for gap in self.gaps[:place]]

    def at_edge(self, place: int, values: Floats) -> Floats:
        """The value of the sentence at one place, and 0 elsewhere."""
        spread = np.zeros(self.orders.shape)
        spread[:, place] = values[self.orders[:, place]]
        return spread

    @cached_property
    def _within_reach(self) -> tuple[Ints, list[Ints]]:
        orders = self.orders
        ends = np.hstack([np.stack([orders[:, :-g], orders[:, g:]], axis=-1) for g in self.gaps])
        pairs, where = distinct_windows(ends.reshape(-1, 2), 2)
        edges = np.cumsum([orders.shape[1] - gap for gap in self.gaps])[:-1]
        return pairs, np.split(where.reshape(len(orders), -1), edges, axis=1)


def precedence(table: Floats) -> Floats:
    """For `Tables.before`, which is summed over n squared pairs yet says no more in a long text."""
    return (table - table.T) * 2 / len(table)
