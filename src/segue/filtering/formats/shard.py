"""One input file: how far it can be trusted, and output files that are packed as it is."""

import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from segue.core.errors import SegueError
from segue.reading.compression import Corrupt, compression_of, through, unpacked


@dataclass(frozen=True)
class Shard:
    path: str
    format: str
    sound_bytes: int = sys.maxsize
    damage: str | None = None
    """What is wrong with the bytes after those."""

    def verified(self) -> "Shard":
        """A checksum comes after the data that it covers, so it must be read first."""
        with suppress(SegueError, OSError):  # these come again when the records are read
            try:
                with self.opened() as stream:
                    while self.compression and stream.read(1 << 24):
                        pass
            except Corrupt as error:
                sound = _sound_members(self.path) if self.compression == "gz" else 0
                return replace(self, sound_bytes=sound, damage=str(error))
        return self

    @property
    def compression(self) -> str | None:
        with Path(self.path).open("rb") as stream:
            return compression_of(stream)

    @contextmanager
    def opened(self) -> Iterator[io.BufferedReader]:
        if not self.sound_bytes:
            raise Corrupt(self.damage)
        with Path(self.path).open("rb") as stream:
            yield unpacked(stream, self.path, self.sound_bytes)

    @contextmanager
    def created(self, file: Path | None) -> Iterator[BinaryIO | None]:
        if file is None:
            yield None
            return
        kind = self.compression
        with file.open("wb") as out, through(kind, out, "wb") if kind else out as packing:
            yield packing


def _sound_members(path: str) -> int:
    """Where the last gzip member ends whose checksum holds, as do all before it."""
    sound, member = 0, zlib.decompressobj(wbits=31)
    with Path(path).open("rb") as stream, suppress(zlib.error):
        for data in iter(partial(stream.read, 1 << 12), b""):
            member.decompress(data)
            while member.eof:
                rest, member = member.unused_data, zlib.decompressobj(wbits=31)
                sound = stream.tell() - len(rest)
                member.decompress(rest)
    return sound
