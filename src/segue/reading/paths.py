"""Paths -> a stream of records: finds the files, and hands each to the reader of its format."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from segue.core.errors import (
    SegueError,
    SegueWarning,
    SetupError,
    SkippedFile,
    SkippedShard,
    UnreadText,
)
from segue.reading.fields import find_field
from segue.reading.formats import FORMATS, SAVE_AS, format_of, read_stream, why_unreadable
from segue.reading.grids import PERMUTATION_FILE, with_permutations
from segue.reading.own_reports import is_own_report
from segue.reading.record import BadRecord, ReadOptions, Record, each_turn
from segue.reading.shards import format_by_content, is_named_as_shard, report_skipped

STDIN = "-"
_LITTER = (".ds_store", ".directory", "thumbs.db", "desktop.ini", "__macosx")


def read_records(
    paths: Sequence[str | Path], options: ReadOptions | None = None, *, join_grids: bool = False
) -> Iterator[Record | BadRecord]:
    """Stream the records of files, folders and `-`, in order.

    A path that is missing fails at once. A file that cannot be read becomes a `BadRecord`, unless
    it is the only one. `join_grids` makes one record of a grid and its permutations' files.
    """
    options = options or ReadOptions()
    if options.input_format and options.input_format not in FORMATS:
        raise SetupError(
            f"unknown input format {options.input_format!r}; choose from {', '.join(FORMATS)}"
        )
    files = find_files(paths, any_name=bool(options.input_format))
    if join_grids:
        return _read_joining_grids(files, options)
    records = (record for file in files for record in _read_file(file, options, len(files) == 1))
    return _noting_absent_ids(records, options.id_field) if options.id_field else records


def _noting_absent_ids(
    records: Iterator[Record | BadRecord], id_field: str
) -> Iterator[Record | BadRecord]:
    has_fields = has_id = False
    for record in records:
        if not has_id and isinstance(record, Record) and record.fields:
            has_fields, has_id = True, find_field(record.fields, id_field) is not None
        yield record
    if has_fields and not has_id:
        message = f"no record has the id field {id_field!r}, so each is named by its place"
        warnings.warn(message, SegueWarning, stacklevel=1)


def find_files(paths: Sequence[str | Path], any_name: bool = False) -> list[str]:
    files: list[str] = []
    for path in map(str, paths):
        if path != STDIN and not Path(path).exists():
            raise SetupError(f"{path}: no such file or folder")
        is_folder = path != STDIN and Path(path).is_dir()
        files += _files_in(path, any_name) if is_folder else [path]
    return files


def _files_in(folder: str, any_name: bool) -> list[str]:
    found: list[str] = []
    skipped: list[SkippedFile] = []

    def skip(path: object, why: object, may_hold_records: bool = True) -> None:
        kind = SkippedShard if may_hold_records else SkippedFile
        skipped.append(kind(f"skipped {path}: {why}"))

    for parent, folders, names in os.walk(folder, onerror=lambda e: skip(e.filename, e.strerror)):
        folders[:] = sorted(filter(_is_visible, folders))
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders)):
            is_read_anyway = link.resolve().is_relative_to(Path(folder).resolve())
            skip(link, "a link to a folder", not is_read_anyway)
        for name in sorted(filter(_is_visible, names)):
            path, kind, is_shard = Path(parent, name), format_of(name), is_named_as_shard(name)
            may_be_shard = is_shard or not kind or kind.isdecimal()
            if not path.exists():
                skip(path, "a link to nothing")
            elif not path.is_file():
                skip(path, "not a regular file", is_shard)
            elif is_own_report(path):
                warnings.warn(f"left out {path}: a report of Segue's", SegueWarning, stacklevel=1)
            elif any_name or kind in FORMATS or (may_be_shard and format_by_content(str(path))):
                found.append(str(path))
            elif kind in SAVE_AS:
                skipped.append(UnreadText(f"skipped {path}: {why_unreadable(name)}"))
            else:
                skip(path, why_unreadable(name), is_shard)
    if not found:
        example = f" ({skipped[0]})" if skipped else ""
        raise SetupError(f"{folder}: the folder holds no file that Segue can read{example}")
    report_skipped(skipped)
    return found


def is_litter(name: str) -> bool:
    """What a file manager leaves in a folder that it has shown."""
    return name.lower() in _LITTER or name.startswith("._")


def _is_visible(name: str) -> bool:
    """Not a hidden file, a lock file of Office's, or what a file manager leaves."""
    return not name.startswith((".", "~$")) and not is_litter(name)


def _read_file(file: str, options: ReadOptions, is_only: bool) -> Iterator[Record | BadRecord]:
    name = "stdin" if file == STDIN else file
    options = options if file == STDIN else replace(options, includes="read")
    started = False
    try:
        with open(
            sys.stdin.fileno() if file == STDIN else file, "rb", closefd=file != STDIN
        ) as stream:
            for record in read_stream(stream, name, options):
                started = True
                yield from each_turn(record, options)
        if not started:
            warnings.warn(f"{name} holds no records", UnreadText, stacklevel=1)
    except (SegueError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        message = str(error) if isinstance(error, SegueError) else f"{name}: {cause}"
        if is_only and not started:
            raise SetupError(message) from error
        yield BadRecord(name, message)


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
