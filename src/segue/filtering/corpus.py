"""The files to filter, and the parts of them that a pass reads."""

import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Protocol

from segue.core.errors import SegueError, SetupError, SkippedFile, SkippedShard
from segue.core.lazy import cached_property
from segue.extras import needing
from segue.filtering.formats import json_array, json_lines, parquet, wet
from segue.filtering.formats.shard import Shard
from segue.filtering.verdicts import REST_OF_FILE, Verdict
from segue.progress import track
from segue.reading.formats import FORMATS, format_of
from segue.reading.paths import STDIN, find_files
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.shards import format_by_content, head_of, is_named_as_shard, report_skipped

Parts = Iterable[tuple[int, Sequence[int]]]
"""Indices of files, each with the numbers of the records to read. Both rise."""
EVERY_RECORD = range(1, sys.maxsize)
SAMPLED_FILES, SAMPLED_AMONG = 100, 1_000_000
_DAMAGE = (SegueError, OSError)
_ARRAY_ON_A_LINE = re.compile(rb"\[[^\r\n]*\][ \t]*[\r\n]\s*[\[{]")


class Format(Protocol):
    """A module. `split` gets one verdict for each record that `records` gave."""

    def count(self, shard: Shard, most: int) -> int: ...
    def records(
        self, shard: Shard, numbers: Iterable[int], options: ReadOptions
    ) -> Iterator[tuple[int, Record | BadRecord]]: ...
    def split(
        self, shard: Shard, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None
    ) -> None: ...


_FORMATS: dict[str, Format] = {
    "jsonl": json_lines,
    "json": json_array,
    "parquet": parquet,
    "wet": wet,
}
_SYNONYMS = {"ndjson": "jsonl", "warc": "wet"}


class NotFilterable(SetupError):
    pass


@dataclass(frozen=True)
class Corpus:
    shards: tuple[Shard, ...]
    root: Path
    """The output mirrors what lies below this folder."""
    options: ReadOptions

    @classmethod
    def find(cls, paths: Sequence[str], options: ReadOptions) -> "Corpus":
        if options.every_turn:
            raise SetupError("--every-turn is not for filtering, which keeps a chat whole or not")
        if STDIN in paths or any(p.is_fifo() or p.is_char_device() for p in map(Path, paths)):
            raise SetupError("filtering reads its input twice, so it takes files and not a pipe")
        shards, skipped = [], []
        for file in find_files(paths, any_name=bool(options.input_format)):
            try:
                shards.append(_shard(file, options.input_format))
            except NotFilterable as error:
                if file in paths:
                    raise
                kind = SkippedShard if is_named_as_shard(file) else SkippedFile
                skipped.append(kind(f"skipped {error}"))
        report_skipped(skipped)
        if not shards:
            raise SetupError("there is no JSON Lines, JSON array, Parquet or WET to filter")
        name, times = Counter(_absolute(shard.path) for shard in shards).most_common(1)[0]
        if times > 1:
            raise SetupError(f"{name} is named twice, so its records would come out twice")
        folders = (path if path.is_dir() else path.parent for path in map(_absolute, paths))
        return cls(tuple(shards), Path(os.path.commonpath(list(folders))), options)

    @cached_property
    def files(self) -> tuple[str, ...]:
        return tuple(shard.path for shard in self.shards)

    def verified(self) -> "Corpus":
        """Without the parts of packed files whose checksums fail."""
        shards = map(Shard.verified, track(self.shards, "testing the files"))
        return replace(self, shards=tuple(shards))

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
        shard, has_begun = self.shards[index], False
        try:
            for number, record in _FORMATS[shard.format].records(shard, numbers, self.options):
                has_begun = True
                yield replace(record, id=f"{index}:{number}")
            if shard.damage:
                raise SegueError(shard.damage)
        except _DAMAGE as error:
            message = str(error) if isinstance(error, SegueError) else f"{shard.path}: {error}"
            if len(self.files) == 1 and not has_begun and numbers == EVERY_RECORD:
                raise SetupError(message) from error
            yield BadRecord(f"{index}:{REST_OF_FILE}", message)

    def split(
        self, index: int, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None
    ) -> None:
        """Writes a file's records below the two folders."""
        shard, name = self.shards[index], self.name_of(index)
        for folder in filter(None, (kept, dropped)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        read = (verdict for verdict in verdicts if verdict.number != REST_OF_FILE)
        if os.access(shard.path, os.R_OK):  # or else it has been reported
            _FORMATS[shard.format].split(shard, read, kept / name, dropped and dropped / name)

    def _count(self, index: int, most: int) -> int:
        shard = self.shards[index]
        try:
            return _FORMATS[shard.format].count(shard, most)
        except _DAMAGE as error:
            warnings.warn(f"skipped {shard.path}: {error}", SkippedShard, stacklevel=1)
            return 0


def _shard(file: str, given: str | None) -> Shard:
    """Corpora give JSON Lines and arrays each other's endings, so the content decides."""
    kind = given or format_of(file)
    kind = _SYNONYMS.get(kind, kind)
    if kind in _FORMATS or kind not in FORMATS or is_named_as_shard(file):
        kind = format_by_content(file) or kind
    if kind not in _FORMATS:
        raise NotFilterable(
            f"{file}: only JSON Lines, JSON arrays, Parquet and WET can be filtered"
        )
    shard = Shard(file, kind)
    try:
        with shard.opened() as stream:
            head = head_of(stream)
    except _DAMAGE:  # it gets its error when it is read
        return shard
    if kind == "parquet":
        with needing("parquet", f"{file}: reading Parquet"):
            import pyarrow.parquet  # noqa: F401
        if shard.compression:
            raise NotFilterable(f"{file}: Parquet can be filtered only once it is unpacked")
    if kind not in ("json", "jsonl"):
        return shard
    if b"\0" in head[:4]:
        raise NotFilterable(f"{file} is not in UTF-8, as JSON must be; save it so")
    if head.splitlines()[:1] == [b"{"]:
        raise NotFilterable(f"{file} is one JSON object; save it with one record a line")
    is_array = head.startswith(b"[") and not _ARRAY_ON_A_LINE.match(head)
    return Shard(file, "json" if is_array else "jsonl")


def _absolute(path: str) -> Path:
    """Links stay as they are: a dataset's cache is links to files with no telling names."""
    return Path(os.path.abspath(path))  # noqa: PTH100
