"""Paths -> a stream of records: finds the files, and hands each to the reader of its format."""

import gzip
import io
import os
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, cast

from segue.errors import SegueError, SegueWarning, SetupError
from segue.reading.conll import read_conllu
from segue.reading.decoding import HEAD_BYTES
from segue.reading.grids import PERMUTATION_FILE, read_grids, with_permutations
from segue.reading.plain import read_json_lines, read_plain
from segue.reading.record import BadRecord, ReadOptions, Record

Reader = Callable[[io.BufferedReader, str, ReadOptions], Iterator[Record | BadRecord]]

STDIN = "-"
READERS: dict[str, Reader] = {
    "txt": read_plain,
    "text": read_plain,
    "jsonl": read_json_lines,
    "ndjson": read_json_lines,
    "conllu": read_conllu,
    "grid": read_grids,
    "grids": read_grids,
}
_JSON_OBJECT = re.compile(rb'\W{0,40}?\{\s*"[^"\n]*"\s*:')
_CONLLU_WORD = re.compile(rb"^1\t([^\t\n]*\t){8}", re.MULTILINE)


def read_records(
    paths: Sequence[str | Path], options: ReadOptions | None = None, *, join_grids: bool = False
) -> Iterator[Record | BadRecord]:
    """Stream the records of files, folders and `-`, in order.

    A path that is missing fails at once. A file that cannot be read becomes a `BadRecord`, unless
    it is the only one. `join_grids` makes one record of a grid and its permutations' files.
    """
    options = options or ReadOptions()
    if options.input_format and options.input_format not in READERS:
        raise SetupError(
            f"unknown input format {options.input_format!r}; choose from {', '.join(READERS)}"
        )
    files = find_files(paths, any_name=bool(options.input_format))
    if join_grids:
        return _read_joining_grids(files, options)
    return (record for file in files for record in _read_file(file, options, len(files) == 1))


def find_files(paths: Sequence[str | Path], any_name: bool = False) -> list[str]:
    files: list[str] = []
    for path in map(str, paths):
        if path != STDIN and not Path(path).exists():
            raise SetupError(f"{path}: no such file or folder")
        is_folder = path != STDIN and Path(path).is_dir()
        found = list(_walk(path, any_name)) if is_folder else [path]
        if not found:
            raise SetupError(f"{path}: the folder holds no file that Segue can read")
        files += found
    return files


def _walk(folder: str, any_name: bool) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            if path.name.startswith((".", "~$")):
                continue
            if path.is_file() and (any_name or _format_of(path.name) in READERS):
                yield str(path)
            else:
                warnings.warn(f"skipped {path}: not a known kind of file", SegueWarning, 1)


def _format_of(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix.lstrip(".")


def _read_file(file: str, options: ReadOptions, is_only: bool) -> Iterator[Record | BadRecord]:
    name = "stdin" if file == STDIN else file
    started = False
    try:
        with open(
            sys.stdin.fileno() if file == STDIN else file, "rb", closefd=file != STDIN
        ) as raw:
            stream = raw
            if raw.peek(2).startswith(b"\x1f\x8b"):
                stream = io.BufferedReader(cast(Any, gzip.GzipFile(fileobj=raw)))
            reader = READERS.get(options.input_format or _format_of(name)) or _sniff(stream)
            for record in reader(stream, name, options):
                started = True
                yield record
    except (SegueError, OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        message = str(error) if isinstance(error, SegueError) else f"{name}: {cause}"
        if is_only and not started:
            raise SetupError(message) from error
        yield BadRecord(name, message)


def _sniff(stream: io.BufferedReader) -> Reader:
    head = stream.peek(HEAD_BYTES).replace(b"\0", b"")
    if _JSON_OBJECT.match(head):
        return read_json_lines
    return read_conllu if _CONLLU_WORD.search(head) else read_plain


def _read_joining_grids(files: list[str], options: ReadOptions) -> Iterator[Record | BadRecord]:
    def original_of(file: str) -> str:
        return match["original"] if (match := PERMUTATION_FILE.fullmatch(file)) else file

    for _, group in groupby(files, key=original_of):
        grids: dict[int, Record] = {}
        for file in group:
            match = PERMUTATION_FILE.fullmatch(file)
            for record in _read_file(file, options, len(files) == 1):
                if match and isinstance(record, Record):
                    grids[int(match["number"])] = record
                else:
                    yield record
        if original := grids.pop(1, None):
            yield with_permutations(original, list(grids.values()))
        else:
            yield from (
                BadRecord(g.id, f"{g.id}: its original, perm-1, is missing") for g in grids.values()
            )
