"""Runs a task over a stream of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from segue.batch.isolation import in_batches
from segue.batch.workers import Batch, in_workers
from segue.progress import track
from segue.reading.record import BadRecord, Record

T = TypeVar("T")


def run(
    task: Callable[[Batch], Sequence[T]],
    records: Iterable[Record | BadRecord],
    jobs: int | None = None,
) -> Iterator[T]:
    """One result for each record, in the input's order. With several `jobs`, `task` must pickle.

    The batches are the same for any number of jobs.
    """
    batches = in_batches(records, growing=True)
    results = (
        in_workers(task, batches, jobs)
        if jobs and jobs > 1
        else chain.from_iterable(map(task, batches))
    )
    return track(results, "records")
