"""Bytes -> text. What is not Unicode is read in the encoding named, or as chardet guesses."""

import codecs
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from segue.core.errors import SegueError, SegueWarning, SetupError
from segue.core.limits import MAX_DOCUMENT_CHARACTERS

HEAD_BYTES = 4096
_MAX_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WIDE = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# Given every encoding that it knows, chardet finds a rare one for English with one curly quote.
NARROW = (
    *("cp1252", "mac-roman", "cp1250", "cp1251", "koi8-r", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
_ODDS_OF_CP1252 = 1.2
_OPENING_FENCE = re.compile(r"```\w*\s*")


def read_text(stream: BinaryIO, name: str, encoding: str | None = None) -> str:
    """One document, with its line ends as they were."""
    data = stream.read(_MAX_BYTES + 1)
    if (
        len(data) > _MAX_BYTES
        or len(text := decode(data, name, encoding)) > MAX_DOCUMENT_CHARACTERS
    ):
        raise too_long(name)
    return text


def read_source(stream: io.BufferedReader, name: str, encoding: str | None = None) -> str:
    """With its UTF-8 byte-order mark, which offsets count as they do in a string."""
    has_mark = stream.peek(3).startswith(codecs.BOM_UTF8)
    return "\ufeff" * has_mark + read_text(stream, name, encoding)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """`encoding` counts unless there is a byte-order mark or valid UTF-8, as in converted files."""
    if wide := wide_encoding(data[:HEAD_BYTES], name, encoding):
        return data.decode(wide, errors="replace")
    return _decode_narrow(data.removeprefix(codecs.BOM_UTF8), name, encoding)


def check_encoding(encoding: str) -> None:
    try:
        b"text".decode(encoding, errors="replace")
    except (LookupError, ValueError):
        message = f"unknown encoding {encoding!r}; name one such as cp1252, mac-roman or utf-16-le"
        raise SetupError(message) from None


def too_long(name: str) -> SegueError:
    return SegueError(f"{name} is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")


def read_lines(stream: io.BufferedReader, name: str, encoding: str | None = None) -> Iterator[str]:
    """The stream's lines, one in memory at a time."""
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    wide = wide_encoding(head, name, encoding)
    errors = "replace" if wide else "surrogateescape"
    lines = io.TextIOWrapper(stream, wide or "utf-8", errors, newline="")
    for number, line in enumerate(iter(lambda: lines.readline(_MAX_BYTES), ""), start=1):
        if len(line) == _MAX_BYTES:
            raise too_long(f"{name}:{number}: the line")
        if not (wide or line.isascii()):
            data = line.encode("utf-8", errors)
            if not (encoding or _is_utf8(data)):  # one guess for the file, from more than one line
                nearby = (head + b"\n" + stream.peek(HEAD_BYTES)).splitlines(keepends=True)
                sample = data + b"".join(own for own in nearby if not _is_utf8(own))
                encoding = _guessed(sample, NARROW, name)
            line = _decode_narrow(data, name, encoding)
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


def wide_encoding(head: bytes, name: str, encoding: str | None = None) -> str | None:
    """UTF-16 or UTF-32, if the file is in one. Refuses what is no text."""
    for mark, marked in _MARKS.items():
        if head.startswith(mark):
            return None if marked == "utf-8" else marked
    if encoding and codecs.lookup(encoding).name.startswith(("utf-16", "utf-32")):
        return encoding
    if sum(byte < 9 or 13 < byte < 27 for byte in head) <= len(head) / 50:
        return None
    return _guessed(head, _WIDE, name)


def _is_utf8(data: bytes) -> bool:
    """Or nearly: one damaged byte must not garble all the other accents."""
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    return not broken or len(text) - len(text.encode("ascii", "ignore")) > 3 * broken


def _decode_narrow(data: bytes, name: str, encoding: str | None) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        encoding = encoding or ("utf-8" if _is_utf8(data) else _guessed(data, NARROW, name))
    text = data.decode(encoding, errors="replace")
    if "\ufffd" in text:
        message = (
            f"{name} has damaged characters, or is not in {encoding}; --encoding names another"
        )
        warnings.warn(message, SegueWarning, stacklevel=1)
    return text


def _guessed(data: bytes, among: tuple[str, ...], name: str) -> str:
    from chardet import detect_all

    start = max(next((at.start() for at in re.finditer(rb"[\x80-\xff]", data)), 0) - HEAD_BYTES, 0)
    guesses = detect_all(data[start:], True, include_encodings=among, compat_names=False)
    best = max(
        guesses, key=lambda g: g["confidence"] * _ODDS_OF_CP1252 ** (g["encoding"] == "cp1252")
    )
    if (encoding := best["encoding"]) not in among:
        raise SegueError(f"{name} is not text; if it is, name its encoding with --encoding")
    message = f"{name} is not valid UTF-8; read as {encoding}, which is a guess (see --encoding)"
    warnings.warn(message, SegueWarning, stacklevel=1)
    return str(encoding)
