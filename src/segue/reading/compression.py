"""Files packed with gzip, zstd, xz or bzip2. Their first bytes tell which, whatever their name."""

import io
import re
import sys
from typing import Any, BinaryIO, Literal

from segue.core.errors import MalformedFile, SegueError
from segue.core.limits import FREELY_UNPACKED_BYTES, MAX_UNPACKED_RATIO

_SIGNS = {
    "gz": re.compile(rb"\x1f\x8b"),
    "zst": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),  # or a skippable frame
    "xz": re.compile(rb"\xfd7zXZ\x00"),
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
}
_ENDING = re.compile(r"\.(gz|gzip|zst|zstd|xz|bz2)$", re.IGNORECASE)
_PACKED_STEP = 2_000


class Corrupt(MalformedFile):
    """Unlike a file that is cut short, it may have given wrong bytes before this was noticed."""


def without_compression(name: str) -> str:
    return _ENDING.sub("", name)


def compression_of(stream: io.BufferedReader) -> str | None:
    head = stream.peek(10)
    return next((kind for kind, sign in _SIGNS.items() if sign.match(head)), None)


def unpacked(stream: io.BufferedReader, name: str, size: int = sys.maxsize) -> io.BufferedReader:
    """A stream that is not packed comes back as it is. Of one that is, `size` bytes are read."""
    kind = compression_of(stream)
    return io.BufferedReader(_Unpacking(_Packed(stream, size), kind, name)) if kind else stream


def through(kind: str, stream: Any, mode: Literal["rb", "wb"]) -> BinaryIO:
    """Closing it leaves `stream` open."""
    from xopen import xopen

    level = 6 if kind == "gz" else None  # as the gzip command has it
    return xopen(stream, mode, level, threads=0, format=kind)


class _Packed(io.RawIOBase):
    def __init__(self, stream: BinaryIO, size: int) -> None:
        self._stream, self._size = stream, size
        self.count, self.has_ended = 0, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # In small steps, so that the count is never far ahead of what has been unpacked.
        data = self._stream.read(min(len(buffer), _PACKED_STEP, self._size - self.count))
        buffer[: len(data)] = data
        self.count += len(data)
        self.has_ended = not data
        return len(data)


class _Unpacking(io.RawIOBase):
    """A stream may be of any length, so its limit is how far it swells."""

    def __init__(self, packed: _Packed, kind: str, name: str) -> None:
        self._packed, self._name, self._count = packed, name, 0
        self._damaged = f"{name} is damaged, or is no .{kind} file"
        self._free = FREELY_UNPACKED_BYTES[kind]
        self._file: Any = through(kind, packed, "rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._file.readinto1(buffer)
        except Exception as error:  # each compression has errors of its own
            kind = MalformedFile if isinstance(error, EOFError) else Corrupt
            raise kind(self._damaged, str(error)) from error
        if not (count or self._packed.has_ended):  # bz2 and lzma pass over a bad later stream
            raise Corrupt(self._damaged, "its last part cannot be unpacked")
        self._count += count
        if self._count > max(MAX_UNPACKED_RATIO * self._packed.count, self._free):
            raise SegueError(
                f"{self._name} unpacks to over the limit of {MAX_UNPACKED_RATIO} times its size"
            )
        return count
