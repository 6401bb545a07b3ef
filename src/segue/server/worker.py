"""One thread does the work, so that the event loop is always free to answer."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.exceptions import HTTPException

T = TypeVar("T")
RETRY_AFTER_SECONDS = 1


class Worker:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.pending = 0
        """Requests that are waiting or being worked on. Only the event loop changes it."""
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="segue")

    async def do(self, work: Callable[[], T]) -> T:
        if self.pending >= self.capacity:
            raise HTTPException(
                503,
                f"the queue of {self.capacity} requests is full; try again shortly",
                {"Retry-After": str(RETRY_AFTER_SECONDS)},
            )
        self.pending += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        finally:
            self.pending -= 1
