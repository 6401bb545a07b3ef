"""WET. A kept page is copied byte for byte, with its headers."""

import gzip
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from segue.filtering.formats.picking import picked
from segue.filtering.formats.shard import Shard
from segue.filtering.verdicts import Verdict
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.wet import Entry, entries, read_wet


def count(shard: Shard, most: int) -> int:
    return sum(1 for _ in islice((entry for entry in _entries(shard) if entry.fields), most))


def records(
    shard: Shard, numbers: Iterable[int], options: ReadOptions
) -> Iterator[tuple[int, Record | BadRecord]]:
    with shard.opened() as stream:
        yield from picked(enumerate(read_wet(stream, shard.path, options), start=1), numbers)


def split(shard: Shard, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None) -> None:
    with ExitStack() as stack:

        def writer(file: Path | None) -> Callable[[bytes], object]:
            if file and shard.compression == "gz":  # WARC's tools want a member for each record
                out = stack.enter_context(file.open("wb"))
                return lambda data: out.write(gzip.compress(data, 6, mtime=0))
            packing = stack.enter_context(shard.created(file))
            return packing.write if packing else len

        keep, drop, rest = writer(kept), writer(dropped), _entries(shard)
        for verdict in verdicts:  # they lead, so that reading ends before any damage
            while not (entry := next(rest)).fields:
                keep(entry.data)
                drop(entry.data)
            if verdict.is_kept:
                keep(entry.data)
            else:
                drop(_with_verdict(entry.data, verdict))


def _with_verdict(data: bytes, verdict: Verdict) -> bytes:
    """As two more headers, in place of any that an earlier run added."""
    version, rest = re.sub(rb"\A(.*\n)(?:Segue-.*\n)+", rb"\1", data).split(b"\n", 1)
    score, reason = (" ".join(str(value).split()) for value in verdict.added_fields.values())
    headers = f"Segue-Reason: {reason}\r\n"
    if verdict.score is not None:
        headers = f"Segue-Score: {score}\r\n{headers}"
    return version + b"\n" + headers.encode(errors="backslashreplace") + rest


def _entries(shard: Shard) -> Iterator[Entry]:
    with shard.opened() as stream:
        yield from entries(stream, shard.path)
