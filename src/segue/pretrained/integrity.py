"""Tells a damaged download or graph from a whole one, before a score depends on it.

A large file is hashed again only when its size or its times have changed, which any write does.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from segue.atomic import replacing
from segue.core.cache import cache_folder

ALWAYS_HASHED = 10**7
"""Bytes. Up to here hashing costs next to nothing."""
_SHA256_BYTES = 32


def matches(path: Path, checksum: str) -> bool:
    return _checksum(path) == checksum


@contextmanager
def sealing(target: Path) -> Iterator[Path]:
    """A path to fill with a file or folder that has no published checksum, so one is noted."""
    with replacing(target) as unfinished:
        yield unfinished
        _seal(target, _checksum(unfinished))


def is_sealed(path: Path) -> bool:
    """Whether it is there, and as it was written."""
    if not path.exists():
        return False
    if path.is_dir() and not _seal_of(path).exists():  # unpacked by a release that noted none
        with suppress(OSError):
            _seal(path, _checksum(path))
        return True
    return _seal_of(path).exists() and _seal_of(path).read_bytes() == _checksum(path).encode()


def forget_checks() -> None:
    """So that every file is hashed again: a failing disk changes no time."""
    shutil.rmtree(_checks(), ignore_errors=True)


def _checksum(path: Path) -> str:
    """A file's SHA-256. A folder's is that of its files' names and checksums."""
    if path.is_dir():
        files = sorted(own.relative_to(path).as_posix() for own in path.rglob("*") if own.is_file())
        return _digest([(name, _checksum(path / name)) for name in files])
    facts = path.stat()
    state = str(path.resolve()), facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
    note = _checks() / _digest(state)
    with suppress(OSError, ValueError):
        if len(noted := bytes.fromhex(note.read_text(encoding="ascii"))) == _SHA256_BYTES:
            return noted.hex()
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    if facts.st_size > ALWAYS_HASHED:
        with suppress(OSError), replacing(note) as unfinished:  # the cache may be read-only
            unfinished.write_text(checksum, encoding="ascii")
    return checksum


def _seal(path: Path, checksum: str) -> None:
    with replacing(_seal_of(path)) as unfinished:
        unfinished.write_text(checksum, encoding="ascii")


def _seal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")


def _checks() -> Path:
    return cache_folder() / "checked"


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
