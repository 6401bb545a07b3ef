"""Lets a caller keep what the networks compute, so that unchanged text is not read again.

The linter keeps it on disk. Outside `remembering`, nothing is kept.
"""

import hashlib
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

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
_memory: ContextVar[tuple[Store, str] | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(store: Store, model: str) -> Iterator[None]:
    """`model` names all the weights that are used inside."""
    token = _memory.set((store, model))
    try:
        yield
    finally:
        _memory.reset(token)


def remembered(
    kind: str,
    inputs: Sequence[Any],
    compute: Callable[[list[Any]], Sequence[T]],
    codec: Codec[T] = ARRAY,
) -> list[T]:
    """`compute(inputs)`, run only on the new ones. Each result must follow from the `repr` of its
    own input alone."""
    if (memory := _memory.get()) is None:
        return list(compute(list(inputs)))
    store, model = memory
    keys = [hashlib.sha256(ascii((model, kind, item)).encode()).hexdigest() for item in inputs]
    known = {key: codec.load(data) for key in keys if (data := store.get(key)) is not None}
    new = {key: item for key, item in zip(keys, inputs, strict=True) if key not in known}
    for key, result in zip(new, compute(list(new.values())) if new else (), strict=True):
        known[key], store[key] = result, codec.dump(result)
    return [known[key] for key in keys]
