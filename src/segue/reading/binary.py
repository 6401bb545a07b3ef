"""Files that libraries read out of order: their limits, and their failures as clear errors."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from segue.core.errors import MalformedFile, SegueError
from segue.core.limits import MAX_FILE_BYTES

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
"""How Office 97 files begin, and newer ones that are locked with a password."""


def read_bytes(stream: BinaryIO, name: str) -> bytes:
    whole = io.BytesIO()
    while piece := stream.read(1 << 20):
        if whole.tell() + len(piece) > MAX_FILE_BYTES:
            raise SegueError(f"{name} is over the limit of {MAX_FILE_BYTES:,} bytes")
        whole.write(piece)
    return whole.getvalue()


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Libraries raise errors of every type on a damaged file."""
    try:
        yield
    except (SegueError, Warning):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise MalformedFile(f"{name} is damaged, or is no {kind} file", cause) from error
