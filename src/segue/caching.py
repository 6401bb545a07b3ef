"""The one cache of what the networks compute, so that unchanged text is not read again.

The linter and the recipes keep it on disk. Outside `caching`, nothing is kept.
"""

import hashlib
import io
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from segue.core.cache import cache_folder
from segue.core.errors import SetupError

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


@contextmanager
def disk_store(name: str, gigabytes: int = 1) -> Iterator[Store]:
    """In the user's own cache, never in a project."""
    from diskcache import Cache

    folder = cache_folder() / name
    try:
        with Cache(folder, size_limit=gigabytes * 10**9, sqlite_synchronous=0) as store:
            yield store
    except sqlite3.Error as error:
        raise SetupError(f"the cache {folder}: {error}; delete it and run again") from error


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
