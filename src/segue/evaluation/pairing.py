"""Gathers the answers of several systems under the keys that pair them: id, prompt or place."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from segue.batch.rows import Row
from segue.core.errors import SetupError
from segue.evaluation.leaderboard import Answer, Systems

_ENDING = re.compile(r"\.\w+(\.(gz|zst|xz|bz2))?(?=:|$)")
_PLACE = re.compile(r"(.*):\d+(#\d+)?")
_WORST_KEPT = 3
_SHOWN = ("id", "score", "reasons", "sentences", "paragraphs", "findings")


class _Unnamed(NamedTuple):
    """An answer whose record has no id."""

    answer: Answer
    file: str
    prompt: str
    """A digest of what the user said, or empty."""
    is_lost: bool
    """It failed, and nothing tells what it was an answer to."""


class Gathering:
    """With `by_field`, each row names its system, and the files are read as one."""

    def __init__(self, warn: Callable[[str], None], by_field: bool) -> None:
        self._warn, self._by_field = warn, by_field
        self._named: dict[str, dict[str, Answer]] = {}
        self._unnamed: defaultdict[str, list[_Unnamed]] = defaultdict(list)
        self._without_system = 0
        self.worst: defaultdict[str, list[Row]] = defaultdict(list)
        """Each system's answers with the lowest scores, with their prompts and reasons."""
        self.signatures: dict[str, None] = {}

    def add(self, rows: Iterable[Row], path: str, name: str) -> None:
        if not self._by_field:
            self._named[name] = {}
        for row in rows:
            if system := row.get("system") if self._by_field else name:
                self._add(system, row, path)
                self._keep_if_worst(system, row)
            else:
                self._without_system += 1

    def systems(self) -> Systems:
        given = {name: dict(own) for name, own in self._named.items()}
        readable = [u for own in self._unnamed.values() for u in own if not u.is_lost]
        by_place = not all(unnamed.prompt for unnamed in readable)
        if by_place:
            self._check_places()
        lost: Counter[str] = Counter()
        for name, own in self._unnamed.items():
            seen: Counter[str] = Counter()
            for answer, file, prompt, is_lost in own:
                if is_lost and not by_place:
                    lost[name] += 1
                    continue
                group = file if by_place else f"prompt {prompt}"
                seen[group] += 1  # not the line, which headers and blank lines shift
                given[name][f"{group}:{seen[group]}"] = answer
        return _with_lost(_without_own_names(given), lost)

    def _add(self, system: str, row: Row, path: str) -> None:
        rules = [finding["rule"] for finding in row["findings"]] if "findings" in row else None
        answer = Answer(row["score"], row.get("words", 0), row.get("n_sentences", 0), rules)
        named, key = self._named.setdefault(system, {}), _pairing_key(str(row["id"]), path)
        if key != str(row["id"]) and (place := _PLACE.fullmatch(key)):
            prompt, file = _digest(row["questions"]), "" if self._by_field else place[1]
            self._unnamed[system].append(
                _Unnamed(answer, file, prompt, "error" in row and not prompt)
            )
        elif key in named:
            raise SetupError(f"{system}: the id {key!r} comes twice, so its pair is unclear")
        else:
            named[key] = answer
        if "signature" in row:
            self.signatures[row["signature"]] = None

    def _keep_if_worst(self, system: str, row: Row) -> None:
        shown = {key: row[key] for key in _SHOWN if key in row}
        shown["prompt"] = row["questions"][-1] if row["questions"] else None
        rows = sorted([*self.worst[system], shown], key=lambda own: own["score"] or 0)
        self.worst[system] = rows[:_WORST_KEPT]

    def _check_places(self) -> None:
        """One record that is missing would shift all the later pairs."""
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        prompts: dict[tuple[str, int], str] = {}
        advice = "give each an id (--id-field) or a prompt (--prompt-field)"
        for name, own in self._unnamed.items():
            for _, file, prompt, _ in own:
                counts[file][name] += 1
                if prompt and prompts.setdefault((file, counts[file][name]), prompt) != prompt:
                    raise SetupError(
                        f"some records have no prompt, and the others differ; {advice}"
                    )
        for own_counts in counts.values():
            if len(set(own_counts.values())) > 1:
                sizes = ", ".join(f"{name} has {n}" for name, n in own_counts.most_common()[:10])
                raise SetupError(f"records with no id cannot be paired, since {sizes}; {advice}")
        if self._without_system >= len(self._named):  # each system may have lost one
            raise SetupError(
                f"records with no id cannot be paired if some name no system; {advice}"
            )
        self._warn("records with no id and no prompt are paired by their place in the file")


def _digest(questions: list[str]) -> str:
    words = " ".join(questions).split()
    return hashlib.sha256(repr(words).encode()).hexdigest()[:16] if words else ""


def _with_lost(systems: Systems, lost: Counter[str]) -> Systems:
    """A system's unreadable records stand for the answers that it lacks, if they are enough."""
    keys, filled = {key for own in systems.values() for key in own}, dict(systems)
    for name, count in lost.items():
        missing = keys - systems[name].keys()
        failed = missing if len(missing) <= count else set()
        failed |= {f"unreadable {n} of {name}" for n in range(count - len(failed))}
        filled[name] = {**systems[name], **dict.fromkeys(sorted(failed), Answer(None))}
    return filled


def _without_own_names(given: Systems) -> Systems:
    """Ids that do not pair as they are may hold their system's name, as in `17/gpt-4o`."""
    if not given or set.intersection(*map(set, given.values())):
        return given
    bare = {
        name: {_without(name, key): answer for key, answer in own.items()}
        for name, own in given.items()
    }
    is_whole = all(len(bare[name]) == len(own) for name, own in given.items())
    return bare if is_whole and set.intersection(*map(set, bare.values())) else given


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
