"""JSON Lines, gzipped or not. A kept line is copied byte for byte."""

import codecs
import gzip
import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from segue.core.errors import SegueError, SetupError
from segue.core.json_text import json_text
from segue.core.limits import MAX_DOCUMENT_CHARACTERS
from segue.filtering.picking import picked
from segue.filtering.verdicts import SCORE_KEY, NotACorpus, Verdict
from segue.reading.binary import gunzipped
from segue.reading.decoding import HEAD_BYTES, decode, too_long
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields
from segue.reading.values import parse_json

_MOST_LINE_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
_GZIP_LEVEL = 6  # as the gzip command has it


def check(path: str) -> None:
    with _opened(path) as stream:
        head = stream.peek(HEAD_BYTES)[:HEAD_BYTES].removeprefix(codecs.BOM_UTF8)
        first = head.lstrip().partition(b"\n")[0].rstrip()
        if b"\0" in first[:4]:
            raise SetupError(f"{path} is not in UTF-8, as JSON Lines must be; save it so")
        if first.startswith(b"[") or first == b"{" or b"}\r{" in first:
            raise NotACorpus(f"{path} is not JSON Lines; save it with one record a line")


def count(path: str, most: int) -> int:
    return max((number for number, _ in picked(_lines(path), range(1, most + 1))), default=0)


def records(
    path: str, numbers: Iterable[int], options: ReadOptions
) -> Iterator[tuple[int, Record | BadRecord]]:
    for number, line in picked(_lines(path), numbers):
        place = f"{path}:{number}"
        try:
            yield number, read_fields(_parsed(line, path), place, options)
        except SegueError as error:
            yield number, BadRecord(place, f"{place}: {error}")


def split(path: str, verdicts: Iterable[Verdict], kept: Path, dropped: Path | None) -> None:
    with ExitStack() as stack:

        def created(file: Path) -> IO[bytes]:
            out = stack.enter_context(file.open("wb"))
            if not _is_gzipped(path):
                return out
            packing: Any = gzip.GzipFile("", "wb", _GZIP_LEVEL, out, mtime=0)
            return stack.enter_context(io.BufferedWriter(packing, 1 << 16))

        kept_lines, dropped_lines = created(kept), created(dropped) if dropped else None
        # The verdicts lead, so that reading ends before any damage.
        for verdict, (_, line) in zip(verdicts, _lines(path), strict=False):
            if verdict.is_kept:
                kept_lines.write(line)
            elif dropped_lines:
                dropped_lines.write(_with_verdict(line, verdict))


def _with_verdict(line: bytes, verdict: Verdict) -> bytes:
    added = verdict.added_fields
    if verdict.score is not None and SCORE_KEY.encode() not in line:
        return line.rstrip()[:-1] + b", " + json_text(added)[1:].encode() + b"\n"
    fields = None
    with suppress(SegueError):
        fields = _parsed(line, "a dropped line")
    if not isinstance(fields, dict):
        fields = {"segue_line": line.rstrip(b"\r\n").decode(errors="backslashreplace")}
    return json_text(fields | added).encode() + b"\n"


def _parsed(line: bytes, name: str) -> Any:
    try:
        return parse_json(line.strip().removeprefix(codecs.BOM_UTF8).decode())
    except UnicodeDecodeError:
        return parse_json(decode(line.strip(), name))


def _lines(path: str) -> Iterator[tuple[int, bytes]]:
    with _opened(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_MOST_LINE_BYTES), b""), 1):
            if len(line) == _MOST_LINE_BYTES:
                raise too_long(f"{path}:{number}: the line")
            if line.removeprefix(codecs.BOM_UTF8).strip():
                yield number, line


@contextmanager
def _opened(path: str) -> Iterator[io.BufferedReader]:
    with Path(path).open("rb") as stream:
        yield gunzipped(stream, path) if _is_gzipped(path) else stream


def _is_gzipped(path: str) -> bool:
    with Path(path).open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"
