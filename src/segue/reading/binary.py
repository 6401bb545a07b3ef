"""Files that libraries read out of order: their limits, and their failures as clear errors."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, BinaryIO, cast

from segue.core.errors import SegueError
from segue.core.limits import MAX_FILE_BYTES, MAX_GZIP_RATIO

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
"""How Office 97 files begin, and newer ones that are locked with a password."""
_PACKED_STEP = 2_000


def read_bytes(stream: BinaryIO, name: str) -> bytes:
    whole = io.BytesIO()
    while piece := stream.read(1 << 20):
        if whole.tell() + len(piece) > MAX_FILE_BYTES:
            raise SegueError(f"{name} is over the limit of {MAX_FILE_BYTES:,} bytes")
        whole.write(piece)
    return whole.getvalue()


def gunzipped(stream: BinaryIO, name: str) -> io.BufferedReader:
    return io.BufferedReader(_Unpacking(stream, name))


class _Unpacking(io.RawIOBase):
    """A stream may be of any length, so its limit is how far it swells."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream, self._name = stream, name
        self._packed = self._unpacked = 0
        self._file = gzip.GzipFile(fileobj=cast(Any, SimpleNamespace(read=self._read_packed)))

    def _read_packed(self, size: int) -> bytes:
        data = self._stream.read(min(size, _PACKED_STEP))  # so that the count is not far ahead
        self._packed += len(data)
        return data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer)
        self._unpacked += count
        if self._unpacked > MAX_GZIP_RATIO * max(self._packed, _PACKED_STEP):
            raise SegueError(
                f"{self._name} unpacks to over the limit of {MAX_GZIP_RATIO} times its size"
            )
        return count


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Libraries raise errors of every type on a damaged file."""
    try:
        yield
    except (SegueError, Warning):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise SegueError(f"{name} is damaged, or is no {kind} file: {cause}") from error
