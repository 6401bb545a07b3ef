"""A JSON array of records, held in memory whole. A kept record is copied byte for byte."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from segue.core.errors import SegueError
from segue.filtering.formats.json_source import parsed, spans, with_verdict
from segue.filtering.formats.picking import picked
from segue.filtering.formats.shard import Shard
from segue.filtering.verdicts import Verdict
from segue.reading.binary import read_bytes
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import read_objects


def count(shard: Shard, most: int) -> int:
    return sum(1 for _ in islice(_elements(shard), most))


def records(
    shard: Shard, numbers: Iterable[int], options: ReadOptions
) -> Iterator[tuple[int, Record | BadRecord]]:
    def value(element: str) -> Any:
        with suppress(SegueError):  # past a limit, it is reported as no object
            return parsed(element, shard.path, options.encoding)

    values = map(value, _elements(shard))
    return picked(enumerate(read_objects(values, shard.path, options), start=1), numbers)


def split(shard: Shard, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None) -> None:
    with shard.created(kept) as kept_array, shard.created(dropped) as dropped_array:
        arrays = {True: kept_array, False: dropped_array}
        begun = set()
        for verdict, element in zip(verdicts, _elements(shard), strict=False):
            if out := arrays[verdict.is_kept]:
                out.write(b",\n" if verdict.is_kept in begun else b"[\n")
                source = element if verdict.is_kept else with_verdict(element, verdict)
                out.write(source.encode("latin-1"))
                begun.add(verdict.is_kept)
        for side, out in arrays.items():
            if out:
                out.write(b"\n]\n" if side in begun else b"[]\n")


def _elements(shard: Shard) -> Iterator[str]:
    with shard.opened() as stream:
        source = read_bytes(stream, shard.path).decode("latin-1")
    try:
        for start, end in spans(source, source.index("[")):
            if source[start] != "]":
                yield source[start:end]
        if source[start:].strip() != "]":
            raise SegueError(f"not valid JSON: there is more after the array (byte {end})")
    except SegueError as error:
        raise SegueError(f"{shard.path}: {error}") from None
