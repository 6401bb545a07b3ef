"""Which model a record goes to: that of its language, where the user named only `default`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from threading import Lock
from typing import TypeVar

from cachetools import TTLCache

from segue.annotation.annotator import segment
from segue.core.errors import SegueError, SetupError
from segue.languages import ENGLISH, MULTILINGUAL
from segue.models.registry import bundled_title, load_scorer
from segue.models.scorer import Scorer
from segue.pretrained.loading import folder_of
from segue.reading.record import Record

T = TypeVar("T")
_SECONDS_BEFORE_ANOTHER_FETCH = 60


class Chooser:
    def __init__(self, scorer: Scorer, language: str | None) -> None:
        """`language` is the one that the user forces, if any."""
        self.first, self.language = scorer, language
        self._chooses = scorer.origin == "default" and scorer.language is ENGLISH and not language
        self._others: dict[str, Scorer] = {}
        self._failures: TTLCache[str, str] = TTLCache(8, _SECONDS_BEFORE_ANOTHER_FETCH)
        self._lock = Lock()

    def forced(self, record: Record) -> Record:
        return replace(record, language=self.language) if self.language else record

    def scorer_for(self, record: Record) -> Scorer:
        return self.scorer_of(segment(record, ENGLISH).language) if self._chooses else self.first

    def scorer_of(self, code: str | None) -> Scorer:
        """What no model reads goes to the first, which refuses it with nothing fetched."""
        if not (self._chooses and code and code != "en" and MULTILINGUAL.reads(code)):
            return self.first
        title = bundled_title("default", code)
        with self._lock:
            if title not in self._others and title not in self._failures:
                self._load(title, code)
            if title in self._others:
                return self._others[title]
            raise SegueError(self._failures.get(title))  # only this record fails

    def map(
        self, verb: Callable[[Scorer, Sequence[Record]], Iterable[T]], records: Sequence[Record]
    ) -> list[T]:
        """Each scorer gets its records in one batch. The results are in the records' order."""
        records = list(map(self.forced, records))
        scorers = list(map(self.scorer_for, records))
        results = {
            own: iter(verb(own, [r for r, s in zip(records, scorers, strict=True) if s is own]))
            for own in dict.fromkeys(scorers)
        }
        return [next(results[own]) for own in scorers]

    def _load(self, title: str, code: str) -> None:
        try:
            scorer = load_scorer("default", language=code)
            for row in scorer.pretrained:
                folder_of(row)
        except SetupError as error:
            self._failures[title] = f"its language needs the model {title}: {error}"
        else:
            self._others[title] = scorer
