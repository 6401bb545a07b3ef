"""Runs a task over a stream of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from segue.batch.isolation import in_batches
from segue.progress import track
from segue.reading.record import BadRecord, Record

T = TypeVar("T")


def run(
    task: Callable[[Sequence[Record | BadRecord]], Sequence[T]],
    records: Iterable[Record | BadRecord],
) -> Iterator[T]:
    """One result for each record, in the input's order."""
    return track((result for batch in in_batches(records) for result in task(batch)), "records")
