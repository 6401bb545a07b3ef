"""The group `context`: how well each sentence reads after what comes before it."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from segue.core.arrays import Columns, Floats, Ints
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables
from segue.pretrained.decoder.language_model import MOST_TOKENS, language_model
from segue.signals.context.measures import Measurements, signals_of
from segue.signals.context.probes import Probes
from segue.signals.context.reading import Reader
from segue.signals.group import (
    REPETITION,
    WORDING,
    Arrangement,
    Evidence,
    Group,
    Signal,
    Stored,
    precedence,
)
from segue.signals.places import plain_places

_OF_LINKS = ("context gain", "predecessor gain", "follows", "sense")
_WORDS = {
    "context gain": "little of what came before prepares for it",
    "predecessor gain": "its opening does not pick up the sentence before",
    "follows": "does not read as the next sentence",
    "sense": "does not fit what was said before",
    "likelihood": "its wording is very unusual",
    "grammar": "its wording is hard to follow",
    "repeated phrases": "reuses earlier phrases",
}
_EVERY_PAIR_UP_TO = 8
_PAIRS_A_SENTENCE = 4


class Context(Group[Measurements]):
    """Settings: the language model's `row` and `shortlist`; under `reading`, those of `Reader`;
    and, if a score's readings are `brief`, how many tokens they take alone.

    In every signal, more is better. `nats` is the gain as it was read, before it is damped.
    """

    is_slow = True
    signals: ClassVar = {
        **dict.fromkeys(_OF_LINKS, Signal()),
        **dict.fromkeys(("likelihood", "grammar"), Signal(of_link=False, aspect=WORDING)),
        "repeated phrases": Signal(of_link=False, aspect=REPETITION),
    }

    def __init__(self, settings: Mapping[str, Any], model: Stored) -> None:
        super().__init__(settings, model)
        self.probes = Probes.from_arrays(model.arrays, "brief" in settings)

    @cached_property
    def reader(self) -> Reader:
        model = language_model(self.row, self.settings.get("shortlist"))
        return Reader(model, **self.settings["reading"])

    def read(self, evidence: Evidence) -> Measurements:
        texts, brief = evidence.document.texts, self.settings.get("brief")
        return Measurements(self.reader, self.probes, brief, texts, evidence.places(len(texts)))

    def warnings(self, evidence: Evidence) -> list[str]:
        if not (count := sum(len(own) == MOST_TOKENS for own in evidence.of(self).tokens)):
            return []
        return [
            f"the language model read only the start and end of {count} sentence(s) "
            f"of {MOST_TOKENS} tokens or more"
        ]

    def values(self, orders: Arrangement) -> Columns:
        measured = orders.evidence.of(self).in_orders(orders.orders, orders.places)
        values = signals_of(measured) | {"nats": measured["nats"]}
        has_link = [place.parent >= 0 for place in orders.places]
        return values | {name: np.where(has_link, values[name], np.nan) for name in _OF_LINKS}

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        return _WORDS[signal]

    def slow_tables(self, evidence: Evidence, proposed: Tables, effort: float) -> Columns:
        n, pairs = len(proposed), _pairs_to_read(proposed.follows, effort)
        measured = evidence.of(self).in_orders(pairs, plain_places(2), thoroughly=True)
        read = signals_of(measured) | {
            "nats": measured["nats"] / 10,
            "follows": measured["follows"],
        }
        # How much likelier a sentence is at a text's start than in its middle.
        tables: Columns = {"opens: gain": np.zeros(n)}
        tables["opens: gain"][pairs[:, 0]] = read["context gain"][:, 0]
        for name in (*_OF_LINKS, "nats"):
            table = _filled(n, pairs, read[name][:, 1])
            tables |= {f"follows: {name}": table, f"follows: reversed {name}": table.T}
            tables[f"before: {name}"] = precedence(table)
        # What no other sentence leads up to, or follows from.
        for name in ("context gain", "follows"):
            tables[f"opens: mean {name}"] = tables[f"follows: {name}"].mean(axis=0)
            tables[f"closes: mean {name}"] = tables[f"follows: {name}"].mean(axis=1)
        return tables


def _pairs_to_read(follows: Floats, effort: float) -> Ints:
    """Rows (earlier, later): for each sentence, those that the quick tables would put after it."""
    n = len(follows)
    wanted = max(_PAIRS_A_SENTENCE, _EVERY_PAIR_UP_TO * (_EVERY_PAIR_UP_TO - 1) // n) * effort
    count = int(np.clip(round(wanted), 1, n - 1))
    merit = follows - follows.mean(axis=0) - np.diag(np.full(n, np.inf))
    later = np.argsort(-merit, axis=1, kind="stable")[:, :count]
    return np.column_stack([np.repeat(np.arange(n), count), later.ravel()])


def _filled(n: int, pairs: Ints, values: Floats) -> Floats:
    """A pair that was not worth reading counts as one of the poorer that were."""
    table = np.full((n, n), np.quantile(values, 0.3))
    table[pairs[:, 0], pairs[:, 1]] = values
    np.fill_diagonal(table, values.mean())
    return table
