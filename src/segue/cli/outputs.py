"""Opens a command's output, and never at the cost of a file that it reads or appends to."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TextIO, TypeVar, get_args

from segue.atomic import naming_when_full, replacing
from segue.core.errors import SetupError
from segue.reading.own_reports import is_own_report

_PACKAGE = Path(__file__).parent.parent  # holds the bundled models
_MOST_LINKS = 40
_inputs: ContextVar[list[Path]] = ContextVar("inputs")
Format = TypeVar("Format", bound=str)
_ALSO_NAMED = {
    "json": "jsonl",
    "ndjson": "jsonl",
    "htm": "html",
    "grid": "brown",
    "grids": "cohere",
    **dict.fromkeys(("txt", "md", "markdown", "mdx"), "text"),
}
_NOT_PLAIN_TEXT = ("jsonl", "csv", "tsv", "html", "parquet", "sarif", "docx", "xlsx", "pdf", "gz")


def format_for(output: Path | None, given: Format | None, choices: Any) -> Format:
    """The format that was asked for, or that the output's ending names, or else the first of the
    `choices`, which are a `Literal`."""
    formats: tuple[Format, ...] = get_args(choices)
    if given or output is None or output.is_dir():
        return given or formats[0]
    ending = output.suffix.lower().removeprefix(".")
    name = ending if ending in formats else _ALSO_NAMED.get(ending, ending)
    if name in _NOT_PLAIN_TEXT and name not in formats:
        raise SetupError(
            f"this command writes no {output.suffix} file; "
            f"name another, or give --format as one of {', '.join(formats)}"
        )
    return next((own for own in formats if own == name), formats[0])


def forget_inputs() -> None:
    _inputs.set([_PACKAGE])


def protect(*paths: Path | str | None) -> None:
    """The command reads these files and folders. A name that is no path does no harm."""
    _inputs.get([]).extend(Path(path) for path in paths if path)


def check_output(output: Path | None) -> None:
    """None is standard output, which may be a file as well."""
    written = output or Path("/dev/stdout")
    if not written.is_file():
        return
    holders = written.resolve().parents if is_file(output) and not is_own_report(written) else ()
    for source in filter(Path.exists, _inputs.get()):
        if source.samefile(written) or source.resolve() in holders:
            name = f"--output {output}" if output else "standard output"
            raise SetupError(f"{name} is one of the inputs; name another file")


def is_file(output: Path | None) -> bool:
    """Whether it can be replaced whole, as a device, a pipe or an open descriptor cannot."""
    if output is None or _descriptor(output) is not None:
        return False
    return output.is_file() or not output.exists()


@contextmanager
def writing(output: Path | None) -> Iterator[TextIO]:
    """A stream, or a file that appears only once it is whole. All but a terminal get UTF-8."""
    check_output(output)
    if output is None:
        with naming_when_full("standard output"), _standard_output() as out:
            yield out
    elif is_file(output):
        with replacing(output) as partial, _open(partial) as out:
            yield out
    else:
        descriptor = _descriptor(output)
        with naming_when_full(output), _open(output if descriptor is None else descriptor) as out:
            yield out


def _open(file: Path | int) -> TextIO:
    is_ours = isinstance(file, Path)
    return open(file, "w", encoding="utf-8", errors="backslashreplace", newline="", closefd=is_ours)


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    out = sys.stdout
    if isinstance(out, io.TextIOWrapper) and not out.isatty():
        out.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        yield out
        out.flush()
    except OSError:
        try:
            out.flush()
        except OSError:
            discard_standard_output()
        raise


def discard_standard_output() -> None:
    """Python flushes it once more as it ends, and would report that failure too."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _descriptor(path: Path) -> int | None:
    """The number behind /dev/stdout and its like. Opening it by name would empty its file."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
