"""Records go through a model in batches, and a failure costs only the record at fault."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from segue.core.errors import SegueError, SegueWarning, SetupError, named
from segue.reading.record import BadRecord, Record

T = TypeVar("T")
BATCH_RECORDS, BATCH_CHARACTERS = 128, 100_000
_FIRST_SHARE, _GROWTH = 1 / 16, 1.125


class SkippedRecord(SegueWarning):
    """Training or evaluation went on without a record."""


def in_batches(
    records: Iterable[Record | BadRecord], *, growing: bool = False
) -> Iterator[list[Record | BadRecord]]:
    """`growing` ones start small, so that results come soon and a short run fills its workers."""
    batch: list[Record | BadRecord] = []
    characters, share = 0, _FIRST_SHARE if growing else 1
    for record in records:
        batch.append(record)
        if isinstance(record, Record):
            characters += len(record.text or "") + sum(map(len, record.sentences or ()))
        if len(batch) >= share * BATCH_RECORDS or characters >= share * BATCH_CHARACTERS:
            yield batch
            batch, characters, share = [], 0, min(share * _GROWTH, 1)
    if batch:
        yield batch


def isolated(
    work: Callable[[Sequence[Record]], Sequence[T]], batch: Sequence[Record | BadRecord]
) -> list[T | BadRecord]:
    """One result for each record. If the batch fails, its records are tried one at a time."""
    good = [record for record in batch if isinstance(record, Record)]
    results: Sequence[T | BadRecord]
    try:
        results = work(good) if good else []
    except SetupError:
        raise
    except Exception as error:
        if len(good) > 1:
            results = [isolated(work, [record])[0] for record in good]
        else:
            known = isinstance(error, SegueError)
            results = [BadRecord(good[0].id, str(error) if known else f"internal error: {error!r}")]
    remaining = iter(results)
    return [record if isinstance(record, BadRecord) else next(remaining) for record in batch]


def report_skipped(record: BadRecord) -> None:
    warnings.warn(f"skipped {named(record.id, record.error)}", SkippedRecord, stacklevel=2)


def good_records(records: Iterable[Record | BadRecord]) -> Iterator[Record]:
    for record in records:
        if isinstance(record, BadRecord):
            report_skipped(record)
        else:
            yield record
