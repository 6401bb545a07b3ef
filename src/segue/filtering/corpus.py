"""The files to filter, and the parts of them that a pass reads."""

import os
import sys
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Protocol

from segue.core.errors import SegueError, SetupError, SkippedFile
from segue.filtering import json_lines, parquet
from segue.filtering.verdicts import REST_OF_FILE, NotACorpus, Verdict
from segue.reading.formats import format_of
from segue.reading.paths import STDIN, find_files
from segue.reading.record import BadRecord, ReadOptions, Record

Parts = Iterable[tuple[int, Sequence[int]]]
"""Indices of files, each with the numbers of the records to read. Both rise."""
EVERY_RECORD = range(1, sys.maxsize)
SAMPLED_FILES, SAMPLED_AMONG = 100, 1_000_000
_DAMAGE = (SegueError, OSError, EOFError, zlib.error)


class Format(Protocol):
    """A module. `split` gets one verdict for each record that `records` gave."""

    def check(self, path: str) -> None: ...
    def count(self, path: str, most: int) -> int: ...
    def records(
        self, path: str, numbers: Iterable[int], options: ReadOptions
    ) -> Iterator[tuple[int, Record | BadRecord]]: ...
    def split(
        self, path: str, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None
    ) -> None: ...


_FORMATS: dict[str, Format] = {
    "jsonl": json_lines,
    "ndjson": json_lines,
    "json": json_lines,
    "parquet": parquet,
}


@dataclass(frozen=True)
class Corpus:
    files: tuple[str, ...]
    root: Path
    """The output mirrors what lies below this folder."""
    options: ReadOptions

    @classmethod
    def find(cls, paths: Sequence[str], options: ReadOptions) -> "Corpus":
        if options.every_turn:
            raise SetupError("--every-turn is not for filtering, which keeps a chat whole or not")
        if STDIN in paths or any(p.is_fifo() or p.is_char_device() for p in map(Path, paths)):
            raise SetupError("filtering reads its input twice, so it takes files and not a pipe")
        files = []
        for file in find_files(paths, any_name=bool(options.input_format)):
            try:
                with suppress(OSError, EOFError, zlib.error):  # it gets its error when it is read
                    _format(file, options).check(file)
                files.append(file)
            except NotACorpus as error:
                if file in paths:
                    raise
                warnings.warn(f"skipped {error}", SkippedFile, stacklevel=1)
        if not files:
            raise SetupError("there is no JSON Lines or Parquet to filter")
        name, times = Counter(map(_absolute, files)).most_common(1)[0]
        if times > 1:
            raise SetupError(f"{name} is named twice, so its records would come out twice")
        folders = (path if path.is_dir() else path.parent for path in map(_absolute, paths))
        return cls(tuple(files), Path(os.path.commonpath(list(folders))), options)

    def name_of(self, index: int) -> Path:
        return _absolute(self.files[index]).relative_to(self.root)

    def whole(self) -> Parts:
        return [(index, EVERY_RECORD) for index in range(len(self.files))]

    def sample(self, size: int, seed: int) -> Parts:
        """Drawn evenly from the first records of some of the files, so that it is quick."""
        rng, indices = Random(seed), range(len(self.files))
        chosen = sorted(rng.sample(indices, min(len(indices), SAMPLED_FILES)))
        counts = {index: self._count(index, SAMPLED_AMONG // len(chosen)) for index in chosen}
        total = sum(counts.values())
        drawn = Counter(
            rng.sample(chosen, min(size, total), counts=counts.values()) if total else ()
        )
        return [(i, sorted(rng.sample(range(1, counts[i] + 1), drawn[i]))) for i in chosen]

    def records(self, index: int, numbers: Iterable[int]) -> Iterator[Record | BadRecord]:
        """Each has `index:number` for its id. Damage to the file gives one last, bad record."""
        path, has_begun = self.files[index], False
        try:
            for number, record in _format(path, self.options).records(path, numbers, self.options):
                has_begun = True
                yield replace(record, id=f"{index}:{number}")
        except _DAMAGE as error:
            message = str(error) if isinstance(error, SegueError) else f"{path}: {error}"
            if len(self.files) == 1 and not has_begun and numbers == EVERY_RECORD:
                raise SetupError(message) from error
            yield BadRecord(f"{index}:{REST_OF_FILE}", message)

    def split(
        self, index: int, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None
    ) -> None:
        """Writes a file's records below the two folders."""
        path, name = self.files[index], self.name_of(index)
        for folder in filter(None, (kept, dropped)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        read = (verdict for verdict in verdicts if verdict.number != REST_OF_FILE)
        _format(path, self.options).split(path, read, kept / name, dropped and dropped / name)

    def _count(self, index: int, most: int) -> int:
        try:
            return _format(self.files[index], self.options).count(self.files[index], most)
        except _DAMAGE as error:
            warnings.warn(f"skipped {self.files[index]}: {error}", SkippedFile, stacklevel=1)
            return 0


def _format(file: str, options: ReadOptions) -> Format:
    if (kind := options.input_format or format_of(file)) not in _FORMATS:
        raise NotACorpus(f"{file}: only JSON Lines and Parquet can be filtered")
    return _FORMATS[kind]


def _absolute(path: str) -> Path:
    """Links stay as they are: a dataset's cache is links to files with no telling names."""
    return Path(os.path.abspath(path))  # noqa: PTH100
