"""What people said of whole texts: ratings in their records, and pairs of better and worse."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from segue.core.errors import SegueError, SetupError
from segue.reading.decoding import read_text
from segue.reading.fields import find_field
from segue.reading.record import Record

Pair = tuple[str, str]
"""The ids of a better and a worse record."""
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


class Judgement(NamedTuple):
    rating: float
    """NaN if the record has none."""
    cluster: str | None
    is_human: bool


@dataclass(frozen=True)
class JudgementFields:
    rating: str = "rating"
    cluster: str = "cluster"

    def is_rated(self, record: Record) -> bool:
        return bool(_cell(record, self.rating))

    def any_rated(self, records: Iterable[Record]) -> bool:
        return any(map(self.is_rated, records))

    def read(self, record: Record) -> Judgement:
        human = _cell(record, "human").lower()
        if human not in _TRUTHS:
            raise SegueError(f"'human' must be true or false, not {human[:40]!r}")
        return Judgement(self._rating(record), _cell(record, self.cluster) or None, _TRUTHS[human])

    def _rating(self, record: Record) -> float:
        if not (cell := _cell(record, self.rating)):
            return math.nan
        with suppress(ValueError):
            if math.isfinite(rating := float(cell)):
                return rating
        raise SegueError(f"{self.rating!r} must be a number such as 4.5, not {cell[:40]!r}")


def _cell(record: Record, name: str) -> str:
    """A table's cells are strings, so every value is read as one. NaN is a data frame's blank."""
    value = find_field(record.fields, name)
    is_blank = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_blank else str(value).strip()


def read_pairs(path: Path) -> list[Pair]:
    """JSON Lines of `{"better": ID, "worse": ID}`."""
    with path.open("rb") as stream:
        lines = read_text(stream, str(path)).splitlines()
    pairs = []
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                pairs.append(as_pair(json.loads(line)))
            except (ValueError, RecursionError, SetupError):
                raise SetupError(
                    f'{path}:{number}: expected a line such as {{"better": "a", "worse": "b"}}'
                ) from None
    if not pairs:
        raise SetupError(f"{path}: the file holds no pairs")
    return pairs


def as_pair(pair: object) -> Pair:
    if isinstance(pair, Mapping):
        pair = [find_field(pair, "better"), find_field(pair, "worse")]
    match pair:
        case [str() | int() as better, str() | int() as worse] if str(better) != str(worse):
            return str(better), str(worse)
    raise SetupError("a pair needs the ids of two different records, 'better' and 'worse'")


def paired_records(records: Sequence[Record], pairs: Sequence[Pair]) -> list[Record]:
    """The records that the pairs name, which must each be there once."""
    named = {name for pair in pairs for name in pair}
    found: dict[str, Record] = {}
    for record in records:
        if (name := str(record.id)) in found:
            raise SetupError(f"the pairs name {name!r}, and two records have that id")
        if name in named:
            found[name] = record
    if missing := named - set(found):
        raise SetupError(f"the pairs name {min(missing)!r}, and no usable record has that id")
    return list(found.values())


def pair_indices(records: Sequence[Record], pairs: Sequence[Pair]) -> list[tuple[int, int]]:
    """Pairs with a record that has been left out go with it."""
    index_of = {str(record.id): index for index, record in enumerate(records)}
    return [(index_of[a], index_of[b]) for a, b in pairs if a in index_of and b in index_of]
