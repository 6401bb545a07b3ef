"""The one cache of what the networks compute, so that unchanged text is not read again.

The linter and the recipes keep it on disk. Outside `caching`, nothing is kept.
"""

import hashlib
import io
import sqlite3
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from segue.core.cache import cache_folder
from segue.core.errors import SegueWarning

T = TypeVar("T")


class Store(Protocol):
    def get(self, key: str, /) -> bytes | None: ...
    def __setitem__(self, key: str, value: bytes, /) -> None: ...


class Codec(NamedTuple, Generic[T]):
    dump: Callable[[T], bytes]
    load: Callable[[bytes], T]


def _array_bytes(array: Any) -> bytes:
    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return buffer.getvalue()


ARRAY: Codec[Any] = Codec(_array_bytes, lambda data: np.load(io.BytesIO(data)))
_current: ContextVar[tuple[Store, str] | None] = ContextVar("cache", default=None)


class _DiskStore:
    """It holds users' words, so only its owner can read it. If it is read-only, full or damaged,
    that costs time and never a result."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        from diskcache.core import DBNAME, Cache

        self.cache: Cache | None = None
        self.fault: object = None
        with self._giving_up():
            folder.mkdir(0o700, parents=True, exist_ok=True)
            (folder / DBNAME).touch(0o600)
            for path in (folder, folder / DBNAME):
                path.chmod(path.stat().st_mode & 0o700)
            self.cache = Cache(folder, size_limit=most_bytes, sqlite_synchronous=0)

    def get(self, key: str, /) -> bytes | None:
        if self.cache is not None:
            with self._giving_up():
                return self.cache.get(key)
        return None

    def __setitem__(self, key: str, value: bytes, /) -> None:
        if self.cache is not None:
            with self._giving_up():
                self.cache[key] = value

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self.cache, self.fault = None, getattr(error, "strerror", None) or error


@contextmanager
def disk_store(name: str, gigabytes: int = 1) -> Iterator[Store]:
    """In the user's own cache, never in a project."""
    store = _DiskStore(folder := cache_folder() / name, gigabytes * 10**9)
    with nullcontext() if store.cache is None else closing(store.cache):
        yield store
    if store.fault:  # said only now, or it would be kept with some file's findings
        message = f"went without the cache in {folder}: {store.fault}"
        warnings.warn(message, SegueWarning, stacklevel=1)


@contextmanager
def caching(store: Store, namespace: str = "") -> Iterator[None]:
    """What was kept under another namespace is not seen."""
    token = _current.set((store, namespace))
    try:
        yield
    finally:
        _current.reset(token)


def cached(
    kind: str,
    inputs: Sequence[Any],
    compute: Callable[[list[Any]], Sequence[T]],
    codec: Codec[T] = ARRAY,
) -> list[T]:
    """`compute(inputs)`, run only on the new ones. Each result must follow from `kind`, which names
    the network, and from the `repr` of its own input alone."""
    if (current := _current.get()) is None:
        return list(compute(list(inputs)))
    store, namespace = current
    keys = [hashlib.sha256(ascii((namespace, kind, item)).encode()).hexdigest() for item in inputs]
    known = {key: codec.load(data) for key in keys if (data := store.get(key)) is not None}
    new = {key: item for key, item in zip(keys, inputs, strict=True) if key not in known}
    for key, result in zip(new, compute(list(new.values())) if new else (), strict=True):
        known[key], store[key] = result, codec.dump(result)
    return [known[key] for key in keys]
