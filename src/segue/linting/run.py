"""Lints the files of one command, and fixes them if asked to."""

import io
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from segue.atomic import rewrite
from segue.core.blocks import Part
from segue.core.errors import SegueError, SetupError, named
from segue.core.findings import Finding, combined
from segue.extras import MissingExtra
from segue.linting.fixing import chosen_fixes, encoder_of
from segue.linting.glossary import Glossary
from segue.linting.linter import Linter
from segue.progress import collected_warnings, track
from segue.reading.binary import read_bytes
from segue.reading.formats import FORMATS, format_of, read_stream
from segue.reading.markup import blocks_of
from segue.reading.paths import STDIN
from segue.reading.record import BadRecord, ReadOptions, Record

_UNREADABLE = (SegueError, OSError, EOFError, zlib.error)


@dataclass(frozen=True)
class Linted:
    name: str
    text: str
    findings: Sequence[Finding]
    """Of `text`. After fixing, those that remain."""
    original: str
    data: bytes
    """The whole file."""
    has_prose: bool
    cells: Sequence[Part] = ()
    fixed: int = 0


@dataclass
class Run:
    linter: Linter
    options: ReadOptions = field(default_factory=ReadOptions)
    fixes: bool = False
    unsafe: bool = False
    """Whether to apply unsafe fixes too."""
    writes: bool = False
    """Whether fixed text goes back to its file, or for standard input to standard output."""
    stdin_name: str = "stdin"

    def over(self, files: Sequence[str]) -> Iterator[Linted | BadRecord]:
        """A file that cannot be read stops the run only if it is the only one."""
        self.linter.glossary = Glossary(lambda: self._readable(files))
        for file in track(files, "linting"):
            name = self.stdin_name if file == STDIN else file
            try:
                yield from self._lint(file, name)
            except _UNREADABLE as error:
                is_general = isinstance(error, SetupError | BrokenPipeError)
                if is_general and not isinstance(error, MissingExtra):
                    raise
                message = named(name, _cause(error))
                if len(files) == 1:
                    raise SetupError(message) from error
                yield BadRecord(name, message)

    def encoder(self, linted: Linted) -> Callable[[str], bytes] | None:
        """None if a fixed text could not be written back."""
        return encoder_of(linted.data, linted.text, self.options.encoding)

    def _readable(self, files: Sequence[str]) -> Iterator[Record]:
        """What is wrong with the others is said when their turn comes."""
        for file in (file for file in files if file != STDIN and Path(file).is_file()):
            with suppress(*_UNREADABLE), collected_warnings(), Path(file).open("rb") as stream:
                records = list(self._records(read_bytes(stream, file), file))
                yield from (record for record in records if isinstance(record, Record))

    def _lint(self, file: str, name: str) -> Iterator[Linted | BadRecord]:
        is_stdin = file == STDIN
        with open(sys.stdin.fileno() if is_stdin else file, "rb", closefd=not is_stdin) as stream:
            data = after = read_bytes(stream, name)
        linted: Linted | BadRecord | None = None
        for record in self._records(data, name):
            linted = self._linted(record, name, data)
            if self.fixes and isinstance(linted, Linted):
                try:
                    linted = self._fixed(linted, file, name)
                    after = linted.data
                except (SegueError, OSError) as error:
                    yield BadRecord(name, f"{name} was not fixed: {_cause(error)}")
            yield linted
        if linted is None:
            yield Linted(name, "", [], "", data, has_prose=False)
        if self.writes and is_stdin:
            sys.stdout.buffer.write(after)

    def _fixed(self, linted: Linted, file: str, name: str) -> Linted:
        if not (fixes := chosen_fixes(linted.findings, unsafe=self.unsafe)):
            return linted
        if not (encoded := self.encoder(linted)):
            raise SegueError("only a text file that was read without loss can be")
        data = encoded(combined(fixes).apply(linted.text))
        [record] = self._records(data, name)
        if isinstance(fixed := self._linted(record, name, data), BadRecord):
            raise SegueError(fixed.error)
        if self.writes and file != STDIN:
            _rewrite(Path(file), linted.data, data)
        return replace(fixed, original=linted.text, fixed=len(fixes))

    def _records(self, data: bytes, name: str) -> Iterator[Record | BadRecord]:
        # `find_documents` follows the includes of a file in any markup but Markdown.
        is_markdown = FORMATS.get(format_of(name)) == FORMATS["md"]
        is_followed = name != self.stdin_name and not is_markdown
        options = replace(self.options, includes="ignore" if is_followed else "warn")
        return read_stream(io.BufferedReader(io.BytesIO(data)), name, options)

    def _linted(self, record: Record | BadRecord, name: str, data: bytes) -> Linted | BadRecord:
        if isinstance(record, BadRecord):
            return record
        text = record.written
        shown = name if record.id == name else f"{name}#{str(record.id).removeprefix(name + ':')}"
        try:
            findings = self.linter.lint(record, Path(name))
        except SetupError:
            raise
        except SegueError as error:
            return BadRecord(shown, f"{shown} was not checked: {error}")
        has_prose = bool(findings) or _has_prose(record)
        return Linted(shown, text, findings, text, data, has_prose, record.parts)


def _has_prose(record: Record) -> bool:
    if record.text is None:
        return bool(record.sentences or record.document)
    return any(block.is_prose and block.text.strip() for block in blocks_of(record))


def _rewrite(path: Path, before: bytes, after: bytes) -> None:
    with path.open("r+b") as file:  # a file that may not be written is not replaced either
        if file.read() != before:
            raise SegueError("it changed while it was being read")
    rewrite(path, after)


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
