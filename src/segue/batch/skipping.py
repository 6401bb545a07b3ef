"""Training and evaluation go on without the records that fail, and warn of each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from segue.batch.isolation import in_batches, isolated, report_skipped
from segue.progress import track
from segue.reading.record import BadRecord, Record

T = TypeVar("T")


def good_results(
    work: Callable[[Sequence[Record]], Sequence[T]], records: Iterable[Record], description: str
) -> Iterator[T]:
    for batch in in_batches(track(records, description)):
        for result in isolated(work, batch):
            if isinstance(result, BadRecord):
                report_skipped(result)
            else:
                yield result
