"""Results as plain rows: what the command line prints and the server sends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from segue.batch.isolation import isolated
from segue.core.lazy import cached_property
from segue.core.results import Score, Term
from segue.reading.fields import find_field
from segue.reading.record import BadRecord, Record

Row = dict[str, Any]
DETECTED_LANGUAGE = "detected_language"
_LEFT_OUT_IF_EMPTY = frozenset({"aspects", "warnings", "candidates", "support", "rewritten"})


@dataclass(frozen=True)
class RowTask:
    """Records -> one row each. It pickles, so it can be sent to a worker."""

    verb: Callable[[Sequence[Record]], Sequence[Any]]
    """Such as a model's `score_records`."""
    keep: tuple[str, ...] = ()
    """Fields of the input to carry into the rows."""
    result: type | tuple[str, ...] = Score
    """What the verb returns, or the keys of its rows. No kept field may take one of those."""

    def __call__(self, batch: Sequence[Record | BadRecord]) -> list[Row]:
        rows = [r if isinstance(r, dict) else as_row(r) for r in isolated(self.verb, batch)]
        for row, record in zip(rows, batch, strict=True):
            if "language" in self.keep and "language" in self._own_keys:
                row[DETECTED_LANGUAGE] = row.pop("language", None)
            if isinstance(record, Record):
                row |= {key: find_field(record.fields, name) for name, key in self.kept.items()}
        return rows

    @cached_property
    def kept(self) -> dict[str, str]:
        """Each kept field's key in a row: its name, or that behind `input_` if a result has it.

        Corpora often have a `language` of their own. It keeps its key, and the result's is renamed.
        """
        reserved = {"error", *self._own_keys} - {"language"}
        keys = {name: name for name in self.keep}
        for name in filter(reserved.__contains__, list(keys)):
            key = f"input_{name}"
            while key in keys.values():
                key = f"input_{key}"
            keys[name] = key
        return keys

    @cached_property
    def _own_keys(self) -> tuple[str, ...]:
        own = self.result
        return own if isinstance(own, tuple) else tuple(field.name for field in fields(own))


def as_row(result: Any) -> Row:
    values = ((field.name, getattr(result, field.name)) for field in fields(result))
    return {
        name: _plain(value)
        for name, value in values
        if name not in ("document", "fields") and (value or name not in _LEFT_OUT_IF_EMPTY)
    }


def _plain(value: Any) -> Any:
    if value is None or type(value) in (str, int, float):
        return value
    if isinstance(value, Term):
        return {"sentence": value.sentence, "name": value.name, "value": value.value}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value
