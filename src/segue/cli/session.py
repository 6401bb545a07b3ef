"""What surrounds every command: its input, its output, its warnings and its exit status."""

import io
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import typer

from segue.atomic import replacing
from segue.cli.options import InputOptions
from segue.core.errors import SegueError, SegueWarning, SetupError, SkippedFile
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
        self._inputs: list[str] = []
        self._said: set[str] = set()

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
        self._inputs += ["/dev/stdin" if path == STDIN else path for path in paths or [STDIN]]
        options = (reading or InputOptions()).for_readers()
        return read_records(paths or [STDIN], options, join_grids=join_grids)

    @contextmanager
    def writing(self, output: Path | None) -> Iterator[TextIO]:
        """Standard output, or a file that appears only once it is whole."""
        if output is None:
            yield sys.stdout
            sys.stdout.flush()
            return
        self.check_output(output)
        if output.exists() and not output.is_file():  # a device or a pipe cannot be replaced
            with output.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        with replacing(output) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            yield file

    def check_output(self, output: Path) -> None:
        if not output.is_file():
            return
        for source in map(Path, self._inputs):
            if source.exists() and (
                source.samefile(output) or source.resolve() in output.resolve().parents
            ):
                raise SetupError(f"--output {output} is one of the inputs; name another file")

    def watched(self, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Pass rows on, noting their errors and warnings."""
        for row in rows:
            if "error" in row:
                self.status = SOME_FAILED
                named = row["error"].startswith(str(row["id"]).rpartition(":")[0] or str(row["id"]))
                self.warn(row["error"] if named else f"{row['id']}: {row['error']}", "error")
            for message in row.get("warnings", ()):
                self.warn(f"{row['id']}: {message}")
            yield row

    def warn(self, message: str, level: str = "warning") -> None:
        if message not in self._said and len(self._said) <= _MOST_WARNINGS:
            self._said.add(message)
            if len(self._said) > _MOST_WARNINGS:
                message = "further warnings and errors are not shown here"
            print(f"segue: {level}: {printable(message)}", file=sys.stderr)

    def _show_warning(self, message: Warning | str, category: type[Warning], *_: Any) -> None:
        from segue.batch.isolation import SkippedRecord

        if issubclass(category, SkippedRecord):
            self.status = SOME_FAILED
        if issubclass(category, SkippedFile):
            self.skipped.append(str(message))
        self.warn(str(message))


@contextmanager
def session() -> Iterator[Session]:
    """Turns whatever ends a command into one line on stderr and an exit status."""
    current = Session()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), showing_progress():
            warnings.simplefilter("always", SegueWarning)
            warnings.showwarning = current._show_warning  # type: ignore[assignment]
            yield current
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush fails
        raise typer.Exit(PIPE_CLOSED) from None
    except (SegueError, OSError) as error:
        print(f"segue: error: {printable(error)}", file=sys.stderr)
        raise typer.Exit(COULD_NOT_RUN) from None
    raise typer.Exit(current.status)


def started(rows: Iterable[Any]) -> Iterator[Any]:
    """Computes the first row now, so that a command that cannot run prints no header."""
    from itertools import chain, islice

    rows = iter(rows)
    return chain(list(islice(rows, 1)), rows)
