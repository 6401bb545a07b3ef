"""One pass of a model over parts of a corpus, into a journal from which it can go on."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from pathlib import Path

from segue.batch.journal import Journal
from segue.batch.rows import Row, RowTask
from segue.batch.running import run
from segue.filtering.corpus import Corpus, Parts
from segue.filtering.verdicts import REST_OF_FILE, Scored

Engine = Callable[[RowTask, Corpus, Parts], Iterator[Row]]
"""Gives a row for each record of the parts, in order."""


def on_this_machine(jobs: int | None, task: RowTask, corpus: Corpus, parts: Parts) -> Iterator[Row]:
    return run(task, chain.from_iterable(starmap(corpus.records, parts)), jobs)


@dataclass(frozen=True)
class Scores:
    """They are read from disk each time."""

    journal: Journal

    def __iter__(self) -> Iterator[Scored]:
        return starmap(Scored, self.journal)


@dataclass(frozen=True)
class Scoring:
    corpus: Corpus
    engine: Engine
    folder: Path
    """For the journals."""
    watch: Callable[[Row], None]
    """Is shown each new row that has an error or a warning."""

    def scores(self, name: str, task: RowTask, parts: Parts) -> Scores:
        """Scores what the journal of that name does not hold yet."""
        scores = Scores(Journal(self.folder / name))
        for last in deque(scores, maxlen=1):
            parts = _after(last, parts)
        rows = self.engine(task, self.corpus, parts)
        deque(scores.journal.noting(map(self._scored, rows)), maxlen=0)
        return scores

    def _scored(self, row: Row) -> Scored:
        file, number = map(int, row["id"].split(":"))
        if "error" in row or "warnings" in row:
            self.watch(row | {"id": f"{self.corpus.files[file]}:{number}"})
        reason = row.get("error") or row.get("reason")
        found = row.get("language"), row.get("junk")
        return Scored(file, number, row.get("score"), reason, "error" in row, *found)


def _after(last: Scored, parts: Parts) -> Iterator[tuple[int, Sequence[int]]]:
    for file, numbers in parts:
        if file > last.file:
            yield file, numbers
        elif file == last.file and last.number != REST_OF_FILE:
            yield file, numbers[bisect_right(numbers, last.number) :]
