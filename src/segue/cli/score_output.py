"""Where the rows of `segue score` go: a stream, a file that can be resumed, or shards."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from segue.atomic import replacing
from segue.cli.session import BELOW_THRESHOLD, Session, started
from segue.core.errors import SetupError

if TYPE_CHECKING:
    from segue.batch.journal import StampedTask
    from segue.integrations.ray_engine import Job
    from segue.reading.record import BadRecord, Record

Row = dict[str, Any]


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    parquet = "parquet"


@dataclass(frozen=True)
class ScoreOutput:
    """Where the rows go."""

    session: Session
    inputs: list[str]
    output: Path | None
    format: Format
    kept: tuple[str, ...]
    fail_under: float | None

    @property
    def is_file(self) -> bool:
        return self.output is not None and (self.output.is_file() or not self.output.exists())

    def check(self, resume: bool, on_ray: bool) -> None:
        from segue.reporting.scores import parquet_library

        if resume and on_ray:
            raise SetupError("--resume is for one machine; Ray retries lost work by itself")
        if resume and not self.is_file:
            raise SetupError("--resume needs --output to name a file")
        if self.format == Format.parquet:
            parquet_library()
            if not (self.is_file or (on_ray and self._is_folder)):
                raise SetupError("--format parquet needs --output to name a file")
        if self.output:
            self.session.check_output(self.output)

    def watched(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in self.session.watched(rows):
            if _is_below(self.fail_under, row):
                self.session.warn(f"{row['id']} scores {row['score']:.3f}, below {self.fail_under}")
                self.session.status = self.session.status or BELOW_THRESHOLD
            yield row

    def write(self, rows: Iterable[Row]) -> None:
        from segue.reporting.scores import write_file, write_stream

        rows = self._noting_empty_fields(rows)
        if self.output and self.is_file:
            with replacing(self.output) as file:
                write_file(rows, self.format, self.kept, file)
        else:
            with self.session.writing(self.output) as out:
                write_stream(started(rows), self.format, self.kept, out)

    def _noting_empty_fields(self, rows: Iterable[Row]) -> Iterator[Row]:
        """A kept field that is null in every row is most likely misspelt."""
        empty, any_scored = list(self.kept), False
        for row in rows:
            any_scored = any_scored or "error" not in row
            empty = [name for name in empty if row.get(f"input_{name}", row.get(name)) is None]
            yield row
        for name in empty if any_scored else ():
            self.session.warn(f"--keep {name}: no record has such a field")

    def through_journal(
        self,
        task: "StampedTask",
        records: "Iterator[Record | BadRecord]",
        jobs: int | None,
        resume: bool,
    ) -> None:
        from segue.batch.journal import journal_for
        from segue.batch.running import run
        from segue.progress import track
        from segue.reading.paths import find_files

        assert self.output
        with journal_for(self.output, resume) as journal:
            if resume:
                journal.adopt_output(find_files(self.inputs, any_name=True))
                replayed = track(journal.replay(task, records), "checking what is done")
                deque(self.watched(replayed), maxlen=0)
            deque(self.watched(journal.extend(run(task, records, jobs))), maxlen=0)
            self.write(journal.rows())

    def from_ray(self, job: "Job", address: str | None) -> None:
        from segue.integrations.ray_engine import check_shard_folder, connected

        if self.output and self._is_folder:
            check_shard_folder(self.output, self.inputs)
            format = Format.jsonl if self.format == Format.table else self.format
            is_notable = partial(_is_notable, self.fail_under)
            with connected(address, job.actors):
                notable = job.write_shards(self.output, format, is_notable)
                deque(self.watched(notable), maxlen=0)
            return

        def rows() -> Generator[Row, None, None]:
            # It connects only once the writer holds standard output, which Ray must not print to.
            with connected(address, job.actors):
                yield from job.rows()

        with closing(rows()) as stream:
            self.write(self.watched(stream))

    @property
    def _is_folder(self) -> bool:
        path = self.output
        return path is not None and (path.is_dir() or not (path.suffix or path.exists()))


def _is_below(threshold: float | None, row: Row) -> bool:
    return threshold is not None and row.get("score") is not None and row["score"] < threshold


def _is_notable(threshold: float | None, row: Row) -> bool:
    return "error" in row or "warnings" in row or _is_below(threshold, row)
