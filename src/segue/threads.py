"""Threads share out whole sentences, never one sum, so no digit depends on their number."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from segue.progress import steps

T = TypeVar("T")
R = TypeVar("R")
_MOST_THREADS = 8
_ITEMS_A_STEP = 8  # for each thread


def in_threads(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if (threads := min(thread_count(), len(items))) <= 1:
        return list(map(work, steps(items)))
    size = _ITEMS_A_STEP * threads
    with ThreadPoolExecutor(threads) as pool:
        starts = steps(range(0, len(items), size))
        return [result for at in starts for result in pool.map(work, items[at : at + size])]


def thread_count() -> int:
    """OMP_NUM_THREADS limits them too, which is how worker processes share the cores."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(asked) if asked.isdecimal() else min(cores or 1, _MOST_THREADS)


class _BlasLimit:
    """The limit holds for the whole process, so the last of its callers lifts it."""

    def __init__(self) -> None:
        self._lock, self._callers, self._limit = Lock(), 0, ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        """BLAS rounds a product differently when it splits it among threads.

        threadpoolctl cannot limit Apple's Accelerate, which heeds only VECLIB_MAXIMUM_THREADS.
        """
        with self._lock:
            if not self._callers:
                self._limit.enter_context(_pools().limit(limits=1, user_api="blas"))
            self._callers += 1
        try:
            yield
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._limit.close()


one_blas_thread = _BlasLimit().held


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
