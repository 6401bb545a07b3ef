"""Worker processes. One that dies is replaced, and costs at most the record that killed it."""

import multiprocessing
import os
import pickle
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue
from threading import Lock
from typing import Any, TypeVar

from segue.core.errors import SegueWarning, SetupError
from segue.reading.record import BadRecord, Record

T = TypeVar("T")
Batch = Sequence[Record | BadRecord]

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON")
BATCHES_AHEAD = 4
"""For each worker, so many batches are read before their results are taken."""


def in_workers(
    task: Callable[[Batch], Sequence[T]], batches: Iterable[Batch], jobs: int
) -> Iterator[T]:
    """The results of each batch, in order. A thread here waits on each worker process."""
    pickled = pickle.dumps(task)
    workers = [Worker(pickled) for _ in range(jobs)]
    idle: LifoQueue[Worker] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def work(batch: Batch) -> list[bytes]:
        worker = idle.get()
        try:
            return worker.replies(batch)
        finally:
            idle.put(worker)

    pending: deque[Future[list[bytes]]] = deque()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            for batch in batches:
                pending.append(threads.submit(work, batch))
                while pending and (len(pending) >= BATCHES_AHEAD * jobs or pending[0].done()):
                    yield from opened(pending.popleft().result())
            while pending:
                yield from opened(pending.popleft().result())
        finally:
            for worker in workers:
                worker.stop()


class _Died(Exception):
    """The argument says how."""


class Worker:
    """A process that starts when first needed, and again after it has died."""

    def __init__(self, task: bytes) -> None:
        self._task = task
        self._process: BaseProcess | None = None
        self._stopped = False
        self._lock = Lock()  # `stop` comes from another thread

    def replies(self, batch: Batch) -> list[bytes]:
        with suppress(_Died):
            return [self._ask(batch)]
        return [self._ask_alone(record) for record in batch]

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()
                self._process.join()

    def _ask_alone(self, record: Record | BadRecord) -> bytes:
        try:
            return self._ask([record])
        except _Died as death:
            error = f"the worker process died on this record ({death})"
        try:
            return self._ask([BadRecord(record.id, error)])
        except _Died as death:
            raise SetupError(f"worker processes keep dying ({death}); try fewer --jobs") from None

    def _ask(self, batch: Batch) -> bytes:
        with self._lock:
            if self._stopped:
                raise SetupError("the run was stopped")
            is_new = self._process is None
            process = self._process = self._process or self._start()
        try:
            if is_new:
                self._pipe.send_bytes(self._task)
            self._pipe.send_bytes(pickle.dumps(batch))
            return self._pipe.recv_bytes()
        except (EOFError, OSError):
            with self._lock:
                process.join()
                self._process = None
            self._pipe.close()
            code = process.exitcode or 0
            raise _Died(f"signal {-code}" if code < 0 else f"exit status {code}") from None

    def _start(self) -> BaseProcess:
        context = multiprocessing.get_context("spawn")  # forking a process with threads can hang
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end,), daemon=True)
        process.start()
        far_end.close()
        return process


def _serve(pipe: Connection) -> None:
    """A worker's life. It ends when the pipe closes, so it never outlives a killed parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops the workers
    keep_to_one_thread()
    with suppress(EOFError, ConnectionError):
        task = cache(partial(pickle.loads, pipe.recv_bytes()))
        while True:
            pipe.send_bytes(reply(lambda batch: task()(batch), pipe.recv()))


def keep_to_one_thread() -> None:
    """Libraries that load later read the environment, and those already loaded are told."""
    from threadpoolctl import threadpool_limits

    os.environ.update({f"{name}_NUM_THREADS": "1" for name in _THREAD_VARIABLES})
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
