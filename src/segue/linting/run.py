"""Lints the files of one command, and fixes them if asked to."""

import io
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from segue.atomic import replacing
from segue.core.errors import SegueError, SetupError
from segue.core.findings import Finding
from segue.linting.fixing import chosen_fixes, fixed_bytes
from segue.linting.linter import Linter
from segue.progress import track
from segue.reading.binary import read_bytes
from segue.reading.formats import read_stream
from segue.reading.paths import STDIN
from segue.reading.record import BadRecord, ReadOptions, Record


@dataclass(frozen=True)
class Linted:
    name: str
    text: str
    findings: Sequence[Finding]
    """Of `text`. After fixing, those that remain."""
    original: str
    fixed: int = 0


@dataclass
class Run:
    linter: Linter
    options: ReadOptions = field(default_factory=ReadOptions)
    fixes: bool = False
    writes: bool = False
    """Whether fixed text goes back to its file, or for standard input to standard output."""
    stdin_name: str = "stdin"

    def over(self, files: Sequence[str]) -> Iterator[Linted | BadRecord]:
        """A file that cannot be read stops the run only if it is the only one."""
        for file in track(files, "linting"):
            name = self.stdin_name if file == STDIN else file
            try:
                yield from self._lint(file, name)
            except (SetupError, BrokenPipeError):
                raise
            except (SegueError, OSError, EOFError) as error:
                cause = getattr(error, "strerror", None) or error
                message = str(cause) if str(cause).startswith(name) else f"{name}: {cause}"
                if len(files) == 1:
                    raise SetupError(message) from error
                yield BadRecord(name, message)

    def _lint(self, file: str, name: str) -> Iterator[Linted | BadRecord]:
        is_stdin = file == STDIN
        with open(sys.stdin.fileno() if is_stdin else file, "rb", closefd=not is_stdin) as stream:
            data = read_bytes(stream, name)
        for record in self._records(data, name):
            if isinstance(record, BadRecord):
                yield record
                continue
            linted = self._linted(record, name)
            if self.fixes and (fixes := chosen_fixes(linted.findings)):
                before, data = data, fixed_bytes(data, linted.text, fixes, name)
                [again] = self._records(data, name)
                assert isinstance(again, Record)
                linted = replace(self._linted(again, name), original=linted.text, fixed=len(fixes))
                if self.writes and not is_stdin:
                    _rewrite(Path(file), before, data)
            yield linted
        if self.writes and is_stdin:
            sys.stdout.buffer.write(data)

    def _records(self, data: bytes, name: str) -> Iterator[Record | BadRecord]:
        return read_stream(io.BufferedReader(io.BytesIO(data)), name, self.options)

    def _linted(self, record: Record, name: str) -> Linted:
        text = " ".join(record.sentences or ()) if record.text is None else record.text
        shown = name if record.id == name else f"{name}#{str(record.id).removeprefix(name + ':')}"
        return Linted(shown, text, self.linter.lint(record, Path(name)), text)


def _rewrite(path: Path, before: bytes, after: bytes) -> None:
    with path.open("r+b") as file:  # a file that may not be written is not replaced either
        if file.read() != before:
            raise SegueError(f"{path} was not fixed: it changed while it was being read")
    with replacing(path) as partial:
        partial.write_bytes(after)
