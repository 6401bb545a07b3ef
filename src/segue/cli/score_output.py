"""Where the rows of `segue score` go: a stream, a file that can be resumed, or shards."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from segue.cli.outputs import check_output, is_file
from segue.cli.session import BELOW_THRESHOLD, Session, started
from segue.core.errors import SetupError

if TYPE_CHECKING:
    from segue.integrations.ray_engine import Job

Row = dict[str, Any]
Format = Literal["table", "jsonl", "csv", "parquet"]


@dataclass(frozen=True)
class ScoreOutput:
    """Where the rows go."""

    session: Session
    output: Path | None
    format: Format
    kept: dict[str, str]
    """The names of the kept fields, and their keys in a row."""
    fail_under: float | None

    def check(self, resume: bool, on_ray: bool) -> None:
        from segue.reporting.scores import parquet_library

        if resume and on_ray:
            raise SetupError("--resume is for one machine; Ray retries lost work by itself")
        if resume and not is_file(self.output):
            raise SetupError("--resume needs --output to name a file")
        if self.format == "parquet":
            parquet_library()
            if not self.output:
                raise SetupError("--format parquet needs --output to name a file")
        check_output(self.output)

    def watched(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.watch(row)
            yield row

    def watch(self, row: Row) -> None:
        self.session.watch(row)
        if self.fail_under is not None and _fails(self.fail_under, row) and "error" not in row:
            if row["score"] is None:
                self._fail(f"{row['id']} has no score, so it does not pass: {row['reason']}")
            else:
                self._fail(f"{row['id']} scores {row['score']:.3f}, below {self.fail_under}")

    def finish(self) -> None:
        if self.fail_under is not None and (count := self.session.unjudged_files):
            self._fail(f"{count} of the files gave no text to score, and so did not pass")

    def _fail(self, message: str) -> None:
        self.session.warn(message)
        self.session.status = self.session.status or BELOW_THRESHOLD

    def write(self, rows: Iterable[Row]) -> None:
        from segue.reporting.scores import write_rows

        with self.session.writing(self.output) as out:
            rows = started(self.session.noting_empty_fields(rows, self.kept))
            write_rows(rows, self.format, list(self.kept.values()), out)

    def from_ray(self, job: "Job", inputs: list[str], address: str | None) -> None:
        from segue.integrations.ray_engine import check_shard_folder, connected

        if self.output and self._is_folder:
            check_shard_folder(self.output, inputs)
            format = "jsonl" if self.format == "table" else self.format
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


def _fails(threshold: float | None, row: Row) -> bool:
    return threshold is not None and (row.get("score") is None or row["score"] < threshold)


def _is_notable(threshold: float | None, row: Row) -> bool:
    return "error" in row or "warnings" in row or _fails(threshold, row)
