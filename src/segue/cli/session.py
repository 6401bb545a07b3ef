"""What surrounds every command: its input, its output, its warnings and its exit status."""

import io
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import typer

from segue.cli import outputs
from segue.cli.options import InputOptions
from segue.core.errors import (
    RecordWarning,
    SegueError,
    SegueWarning,
    SetupError,
    SkippedFile,
    SkippedShard,
    UnreadText,
    named,
)
from segue.progress import showing_progress
from segue.reporting.escaping import printable

if TYPE_CHECKING:
    from segue.reading.record import BadRecord, Record

SOME_FAILED, COULD_NOT_RUN, BELOW_THRESHOLD, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141
_MOST_WARNINGS = 200


class Session:
    def __init__(self) -> None:
        self.status = 0
        self.skipped: list[str] = []
        """The warnings about files that gave no record."""
        self.unjudged_files = 0
        """Those of them that were meant to hold text."""
        self._said: set[str] = set()
        self._shared: dict[str, tuple[object, int]] = {}
        """For each warning about records, the first record's id and their number."""
        self._not_shown = 0

    def read(
        self,
        paths: list[str] | None,
        reading: InputOptions | None = None,
        *,
        join_grids: bool = False,
    ) -> "Iterator[Record | BadRecord]":
        from segue.reading.paths import STDIN, read_records

        if not paths and sys.stdin.isatty():
            raise SetupError("name a file or folder, or pipe a text in")
        outputs.protect(*("/dev/stdin" if path == STDIN else path for path in paths or [STDIN]))
        options = (reading or InputOptions()).for_readers()
        return read_records(paths or [STDIN], options, join_grids=join_grids)

    writing = staticmethod(outputs.writing)

    def watched(self, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for row in rows:
            self.watch(row)
            yield row

    def watch(self, row: dict[str, Any]) -> None:
        """Notes a row's error and warnings."""
        if "error" in row:
            self.status = SOME_FAILED
            self.warn(named(row["id"], row["error"]), "error")
        for message in row.get("warnings", ()):
            self._hold(row["id"], message)

    def noting_empty_fields(
        self, rows: Iterable[dict[str, Any]], kept: dict[str, str]
    ) -> Iterator[dict[str, Any]]:
        """A kept field that is null in every row is most likely misspelt."""
        empty, any_scored = list(kept), False
        for row in rows:
            any_scored = any_scored or "error" not in row
            empty = [name for name in empty if row.get(kept[name]) is None]
            yield row
        for name in empty if any_scored else ():
            self.warn(f"--keep {name}: no record has such a field")

    def warn(self, message: str, level: str = "warning") -> None:
        if message in self._said:
            return
        if len(self._said) < _MOST_WARNINGS:
            self._said.add(message)
            _say(level, message)
        else:
            self._not_shown += 1

    def say_held_warnings(self) -> None:
        for message, (first, count) in self._shared.items():
            others = f" and {count - 1:,} more record{'s' * (count > 2)}" * (count > 1)
            _say("warning", f"{first}{others}: {message}")
        if self._not_shown:
            _say("warning", f"{self._not_shown:,} more warnings and errors are not shown here")

    def _hold(self, record_id: object, message: str) -> None:
        """Until the end, when the number of records that share it is known."""
        if message in self._shared or len(self._shared) < _MOST_WARNINGS:
            first, count = self._shared.get(message, (record_id, 0))
            self._shared[message] = first, count + 1
        else:
            self._not_shown += 1

    def _show_warning(self, message: Warning | str, category: type[Warning], *_: Any) -> None:
        from segue.batch.isolation import SkippedRecord

        if issubclass(category, SkippedRecord | SkippedShard):
            self.status = SOME_FAILED
        if issubclass(category, SkippedFile):
            self.skipped.append(str(message))
        self.unjudged_files += issubclass(category, UnreadText)
        if isinstance(message, RecordWarning):
            self._hold(*message.args)
        else:
            self.warn(str(message))


@contextmanager
def session() -> Iterator[Session]:
    """Turns whatever ends a command into one line on stderr and an exit status."""
    current = Session()
    outputs.forget_inputs()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), showing_progress():
            warnings.simplefilter("always", SegueWarning)
            warnings.showwarning = current._show_warning  # type: ignore[assignment]
            try:
                yield current
            finally:
                current.say_held_warnings()
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        outputs.discard_standard_output()
        raise typer.Exit(PIPE_CLOSED) from None
    except (SegueError, OSError) as error:
        _say("error", _cause(error))
        raise typer.Exit(COULD_NOT_RUN) from None
    raise typer.Exit(current.status)


def _say(level: str, message: str) -> None:
    print(f"segue: {level}: {printable(message)}", file=sys.stderr)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def started(rows: Iterable[Any]) -> Iterator[Any]:
    """Computes the first row now, so that a command that cannot run prints no header."""
    rows = iter(rows)
    return chain(list(islice(rows, 1)), rows)
