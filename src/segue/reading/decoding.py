"""Bytes -> text, in whatever encoding people saved it."""

import codecs
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from segue.core.errors import SegueError, SegueWarning
from segue.core.limits import MAX_DOCUMENT_CHARACTERS

HEAD_BYTES = 4096
_MAX_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What a wrong code page makes of prose: a capital inside a word, a symbol between letters.
_ODD = re.compile(r"\ufffd|[a-z][À-ÖØ-ÞŠŒŽŸ]|[ÐÒÓÔÕŽ]|[a-z][^\w\s!-~’‘–—…´][a-z]|[¸ˆˇ˜˚‰¬∂∆◊‡]")
_OPENING_FENCE = re.compile(r"```\w*\s*")


def read_text(stream: BinaryIO, name: str, declared: str | None = None) -> str:
    """One document, with its line ends as they were."""
    data = stream.read(_MAX_BYTES + 1)
    if (
        len(data) > _MAX_BYTES
        or len(text := decode(data, name, declared)) > MAX_DOCUMENT_CHARACTERS
    ):
        raise too_long(name)
    return text


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    """The encoding that a file declares counts unless it is valid UTF-8, as converted files are."""
    encoding = sniff_encoding(data[:HEAD_BYTES], name)
    if not encoding.startswith("utf-8"):
        return data.decode(encoding, errors="replace")
    return _decode_narrow(data.removeprefix(codecs.BOM_UTF8), name, declared)


def too_long(name: str) -> SegueError:
    return SegueError(f"{name} is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")


def read_lines(stream: io.BufferedReader, name: str) -> Iterator[str]:
    """The stream's lines, one in memory at a time."""
    encoding = sniff_encoding(stream.peek(HEAD_BYTES)[:HEAD_BYTES], name)
    narrow = encoding.startswith("utf-8")
    errors = "surrogateescape" if narrow else "replace"
    lines = io.TextIOWrapper(stream, encoding, errors, newline="")
    for number, line in enumerate(iter(lambda: lines.readline(_MAX_BYTES), ""), start=1):
        if len(line) == _MAX_BYTES:
            raise too_long(f"{name}:{number}: the line")
        if narrow and not line.isascii():
            line = _decode_narrow(line.encode("utf-8", errors), name)
        yield line.lstrip("\ufeff")


def without_fences(lines: Iterable[str]) -> Iterator[str]:
    """Data that was copied from a chat often comes between Markdown's code fences."""
    held: list[str] = []  # a fence and blank lines, which count only if more follows
    has_begun = False
    for line in lines:
        if line.strip():
            yield from held
            line = "\n" if not has_begun and _OPENING_FENCE.fullmatch(line) else line
            held, has_begun = [], True
        if held or line.strip() == "```":
            held.append(line)
        else:
            yield line


def sniff_encoding(head: bytes, name: str) -> str:
    """Tells UTF-16 and UTF-32 from the rest, and text from what is none."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return _guessed("utf-16-be" if even > odd else "utf-16-le", name)
    if sum(byte < 9 or 13 < byte < 27 for byte in head) <= len(head) / 50:
        return "utf-8"
    raise SegueError(f"{name} is not text")


def _decode_narrow(data: bytes, name: str, declared: str | None = None) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        if declared:
            return data.decode(declared, errors="replace")
    damaged = data.decode("utf-8", errors="replace")
    broken = damaged.count("\ufffd")
    if len(damaged) - len(damaged.encode("ascii", "ignore")) > 3 * broken:
        _guessed("UTF-8 with damaged characters", name)
        return damaged
    # charset-normalizer takes Western text, which has few high bytes, for its rarer cousins.
    oddities = {e: len(_ODD.findall(data.decode(e, "replace"))) for e in ("cp1252", "mac_roman")}
    encoding = min(oddities, key=oddities.__getitem__)
    if broken > max(len(data) / 5, 8):
        from charset_normalizer import from_bytes

        if best := from_bytes(data).best():
            encoding = best.encoding
    return data.decode(_guessed(encoding, name), errors="replace")


def _guessed(encoding: str, name: str) -> str:
    warnings.warn(f"{name} is not valid UTF-8; read as {encoding}", SegueWarning, stacklevel=1)
    return encoding
