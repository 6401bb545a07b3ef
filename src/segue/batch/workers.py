"""Worker processes. One that dies is replaced, and costs at most the record that killed it."""

import os
import pickle
import re
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, contextmanager, suppress
from functools import cache
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, TypeVar

from segue.core.errors import SegueWarning, SetupError
from segue.reading.record import BadRecord, Record

T = TypeVar("T")
Batch = Sequence[Record | BadRecord]

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "RAYON")}
ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"  # Accelerate, NumPy's BLAS from macOS 14 on
BATCHES_AHEAD = 4
"""For each worker, so many batches are read before their results are taken."""


def in_workers(
    task: Callable[[Batch], Sequence[T]], batches: Iterable[Batch], jobs: int
) -> Iterator[T]:
    """The results of each batch, in order."""
    pending: deque[tuple[Batch, Future[bytes]]] = deque()

    def oldest_replies() -> Iterator[bytes]:
        # A death ends every batch in flight. Taken one at a time, they show which was at fault.
        for _ in range(len(pending) if pending[0][1].exception() else 1):
            batch, future = pending.popleft()
            yield from workers.replies(batch) if future.exception() else [future.result()]

    with closing(Workers(task, jobs)) as workers:
        for batch in batches:
            pending.append((batch, workers.submit(batch)))
            while pending and (len(pending) >= BATCHES_AHEAD * jobs or pending[0][1].done()):
                yield from opened(oldest_replies())
        while pending:
            yield from opened(oldest_replies())


class Workers:
    """Processes that run one task. They start when first needed, and again after a death."""

    def __init__(self, task: Callable[[Batch], Sequence[Any]], jobs: int) -> None:
        self._task, self._jobs = pickle.dumps(task), jobs
        self._parent_pipe = Pipe(duplex=False)
        self._pool = self._new_pool()

    def submit(self, batch: Batch) -> Future[bytes]:
        with _ctrl_c_held():
            try:
                return self._pool.submit(_work, batch)
            except BrokenExecutor:
                self._pool = self._new_pool()
                return self._pool.submit(_work, batch)

    def replies(self, batch: Batch) -> list[bytes]:
        """Waits for the batch, and goes a record at a time if a worker dies on it."""
        with suppress(BrokenExecutor):
            return [self.submit(batch).result()]
        return [self._reply_alone(record) for record in batch]

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)

    def _reply_alone(self, record: Record | BadRecord) -> bytes:
        try:
            return self.submit([record]).result()
        except BrokenExecutor as death:
            error = f"the worker process died on this record ({_cause(death)})"
        try:
            return self.submit([BadRecord(record.id, error)]).result()
        except BrokenExecutor as death:
            message = f"worker processes keep dying ({_cause(death)}); try fewer --jobs"
            raise SetupError(message) from None

    def _new_pool(self) -> Any:
        from loky import ProcessPoolExecutor

        # With no pgrep, loky cannot look for a worker's children. It has none.
        warnings.filterwarnings("ignore", "Failed to kill subprocesses")
        given = (self._task, self._parent_pipe[0])
        return ProcessPoolExecutor(self._jobs, initializer=_start, initargs=given, env=ONE_THREAD)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Workers that start meanwhile inherit the block, so Ctrl-C gives no traceback in them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _cause(death: Exception) -> str:
    code = re.search(r"\((-?)(\d+)\)", str(death))  # loky gives it only in its message
    return f"{'signal' if code[1] else 'exit status'} {code[2]}" if code else "cause unknown"


_task: Callable[[], Callable[[Batch], Sequence[Any]]]


def _start(task: bytes, parent_pipe: Connection) -> None:
    """In a worker. It ends when the pipe closes, so it never outlives a killed parent."""

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv()
        os._exit(0)

    global _task
    _task = cache(lambda: pickle.loads(task))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops the workers
    Thread(target=end_with_parent, daemon=True).start()


def _work(batch: Batch) -> bytes:
    return reply(lambda batch: _task()(batch), batch)


def keep_to_one_thread() -> None:
    """Libraries that load later read the environment, and those already loaded are told."""
    from threadpoolctl import threadpool_limits

    os.environ.update(ONE_THREAD)
    threadpool_limits(1)


def reply(task: Callable[[Any], Sequence[Any]], given: Any) -> bytes:
    """A task's results or its error, with its warnings, packed for another process."""
    outcome: Sequence[Any] | Exception
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SegueWarning)
        try:
            outcome = task(given)
        except Exception as error:
            outcome = error
    messages = [each.message for each in caught if isinstance(each.message, SegueWarning)]
    return pickle.dumps((outcome, messages))


def opened(replies: Iterable[bytes]) -> Iterator[Any]:
    """The results in some replies. Their warnings are given here, and their errors raised."""
    for outcome, messages in map(pickle.loads, replies):
        for message in messages:
            warnings.warn(message, stacklevel=2)
        if isinstance(outcome, Exception):
            raise outcome
        yield from outcome
