"""Gathers the answers of several systems under the ids that pair them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from segue.batch.isolation import isolated
from segue.batch.rows import Row, as_row
from segue.core.errors import SegueError, SetupError
from segue.core.results import Explanation, Score
from segue.evaluation.leaderboard import Answer, Systems
from segue.model import Model
from segue.reading.fields import find_field
from segue.reading.record import BadRecord, Record

_ENDING = re.compile(r"\.\w+(\.gz)?(?=:|$)")
_WORST_KEPT = 3


@dataclass(frozen=True)
class AnswerTask:
    """Records -> the rows of `explain` or of `score`, with their `words` and their `system`."""

    model: Model
    explains: bool
    by: str | None = None

    def __call__(self, batch: Sequence[Record | BadRecord]) -> list[Row]:
        return [as_row(r) if isinstance(r, BadRecord) else r for r in isolated(self._rows, batch)]

    def _rows(self, records: Sequence[Record]) -> list[Row]:
        systems = list(map(self._system, records))
        verb = self.model.explain_records if self.explains else self.model.score_records
        return [
            _slim(result) | {"system": system, "words": _words(record)}
            for result, system, record in zip(verb(records), systems, records, strict=True)
        ]

    def _system(self, record: Record) -> str | None:
        if self.by is None:
            return None
        if (system := find_field(record.fields, self.by)) in (None, ""):
            raise SegueError(f"no {self.by!r} names its system")
        return str(system)


class Gathering:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._answers: dict[str, dict[str, Answer]] = {}
        self._unnamed: Counter[tuple[str, str]] = Counter()
        self.worst: dict[str, list[Row]] = {}
        """Each system's rows with the lowest scores."""
        self.signatures: dict[str, None] = {}

    def expect(self, system: str) -> None:
        self._answers.setdefault(system, {})
        self.worst.setdefault(system, [])

    def add(self, system: str, row: Row, path: str, *, by_field: bool) -> None:
        self.expect(system)
        key = _pairing_key(str(row["id"]), path)
        file, colon, line = key.rpartition(":")
        if key != str(row["id"]) and colon and line.isdecimal():
            file = "" if by_field else file
            self._unnamed[system, file] += 1  # headers and blank lines shift the line
            key = f"{file}:{self._unnamed[system, file]}"
            if "error" not in row:
                self._warn(f"{path}: records with no id are paired by their place in the file")
        if key in self._answers[system]:
            raise SetupError(f"{system}: the id {key!r} comes twice, so its pair is unclear")
        rules = [finding["rule"] for finding in row["findings"]] if "findings" in row else None
        sizes = (row.get("words", 0), row.get("n_sentences", 0))
        self._answers[system][key] = Answer(row.get("score"), *sizes, rules)
        if row.get("score") is not None:
            self.signatures[row["signature"]] = None
            rows = sorted([*self.worst[system], row], key=lambda own: own["score"])
            self.worst[system] = rows[:_WORST_KEPT]

    def systems(self) -> Systems:
        """Ids that do not pair as they are may hold their system's name, as in `17/gpt-4o`."""
        given = self._answers
        if not given or set.intersection(*map(set, given.values())):
            return given
        bare = {
            name: {_without(name, key): answer for key, answer in own.items()}
            for name, own in given.items()
        }
        is_whole = all(len(bare[name]) == len(own) for name, own in given.items())
        return bare if is_whole and set.intersection(*map(set, bare.values())) else given


def _slim(result: Score) -> Row:
    row = {name: getattr(result, name) for name in Score.__dataclass_fields__}
    if isinstance(result, Explanation):
        row["sentences"], row["findings"] = result.sentences, list(map(as_row, result.findings))
        row["paragraphs"] = result.paragraphs
        row["cause"] = result.cause and result.cause.message
    return row


def _words(record: Record) -> int:
    parts = record.document.texts if record.document else record.sentences or [record.text or ""]
    return sum(len(part.split()) for part in parts)


def _without(system: str, key: str) -> str:
    name = f"(?:{re.escape(system)}|{re.escape(_ENDING.sub('', Path(system).name))})"
    return re.sub(rf"\A{name}[\W_]+|[\W_]+{name}\Z", "", key, count=1)


def _pairing_key(record_id: str, path: str) -> str:
    """An id that was made from a file's name loses what differs: the set's path, and the ending."""
    if path != "-" and Path(path).is_dir():
        root = str(Path(path, "_")).removesuffix("_")
        return _ENDING.sub("", record_id[len(root) :]) if record_id.startswith(root) else record_id
    name = "stdin" if path == "-" else path
    is_made = record_id == name or record_id.startswith(f"{name}:")
    return record_id.removeprefix(name) if is_made else record_id
