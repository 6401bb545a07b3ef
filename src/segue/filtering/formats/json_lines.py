"""JSON Lines. A kept line is copied byte for byte."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from segue.core.errors import SegueError
from segue.core.limits import MAX_DOCUMENT_CHARACTERS
from segue.filtering.formats.json_source import parsed, with_verdict
from segue.filtering.formats.picking import picked
from segue.filtering.formats.shard import Shard
from segue.filtering.verdicts import Verdict
from segue.reading.decoding import too_long
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields

_MOST_LINE_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
_BLANK = " \t\r\n\xef\xbb\xbf"  # with the bytes of a byte-order mark


def count(shard: Shard, most: int) -> int:
    return max((number for number, _ in picked(_lines(shard), range(1, most + 1))), default=0)


def records(
    shard: Shard, numbers: Iterable[int], options: ReadOptions
) -> Iterator[tuple[int, Record | BadRecord]]:
    for number, line in picked(_lines(shard), numbers):
        place = f"{shard.path}:{number}"
        try:
            yield number, read_fields(parsed(line, shard.path, options.encoding), place, options)
        except SegueError as error:
            yield number, BadRecord(place, f"{place}: {error}")


def split(shard: Shard, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None) -> None:
    with shard.created(kept) as kept_lines, shard.created(dropped) as dropped_lines:
        # The verdicts lead, so that reading ends before any damage.
        for verdict, (_, line) in zip(verdicts, _lines(shard), strict=False):
            if out := kept_lines if verdict.is_kept else dropped_lines:
                if not verdict.is_kept:
                    ending = line[len(line.rstrip("\r\n")) :] or "\n"
                    line = with_verdict(line, verdict) + ending
                out.write(line.encode("latin-1"))


def _lines(shard: Shard) -> Iterator[tuple[int, str]]:
    """They end in LF, CRLF or CR alone."""
    with shard.opened() as stream:
        text, held = io.TextIOWrapper(stream, "latin-1", newline=""), ""
        lines = chain(iter(lambda: text.readline(_MOST_LINE_BYTES), ""), [""])
        for number, line in enumerate(lines, start=1):
            if len(line) == _MOST_LINE_BYTES:
                raise too_long(f"{shard.path}:{number}: the line")
            if held:  # a CRLF that was converted twice is still one ending
                yield number - 1, held + line * (line == "\r\n")
                held = ""
            if line.lstrip(_BLANK):
                if line.endswith("\r"):
                    held = line
                else:
                    yield number, line
