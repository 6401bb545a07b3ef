"""`--resume` for rows: one is used again only for the same record, model and options.

A journal holds each row with a stamp of its record, so that even a pipe can be checked. Finished
JSON Lines leave a receipt in the cache, which holds checksums and no text.
"""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from segue.atomic import replacing
from segue.batch.journal import CannotResume, Journal, Settings, check_settings, work_folder
from segue.batch.rows import Row
from segue.core.cache import cache_folder
from segue.core.json_text import json_text
from segue.progress import track
from segue.reading.record import BadRecord, Record

Records = Iterator[Record | BadRecord]


@dataclass(frozen=True)
class ResumableRun:
    output: Path
    settings: Settings
    signature: Callable[[Record], str]
    rows_of: Callable[[Records], Iterator[Row]]

    @contextmanager
    def finished(
        self, records: Records, resume: bool, watch: Callable[[Row], None], is_json_lines: bool
    ) -> Iterator[Iterator[Row]]:
        """Every row, for the caller to write to the output. `watch` sees each one as it comes."""
        with work_folder(self.output, self.settings, resume) as folder:
            journal, stamps = Journal(folder / "rows"), hashlib.sha256()
            if journal:
                done = self._replayed(journal, records)
            else:
                done = self._adopted(journal, records) if resume else iter(())
            for entries in (track(done, "checking what is done"), self._new(journal, records)):
                for stamp, row in entries:
                    stamps.update(stamp.encode())
                    watch(row)
            yield (row for _, row in journal)
            if is_json_lines:
                self._leave_receipt(stamps.hexdigest())

    def _new(self, journal: Journal, records: Records) -> Iterator[tuple[str, Row]]:
        ahead: deque[str] = deque()

        def stamped() -> Records:
            for record in records:
                ahead.append(_stamp(record))
                yield record

        return journal.noting((ahead.popleft(), row) for row in self.rows_of(stamped()))

    def _replayed(self, journal: Journal, records: Records) -> Iterator[tuple[str, Row]]:
        for stamp, row in journal:
            if _stamp(self._record_of(row, records)) != stamp:
                raise CannotResume(self.output, f"the record {row['id']} has changed")
            yield stamp, row

    def _adopted(self, journal: Journal, records: Records) -> Iterator[tuple[str, Row]]:
        """The rows of a finished run. An output that no receipt vouches for is not used."""
        try:
            receipt = json.loads(self._receipt.read_bytes())
            if receipt["output"] != file_digest(self.output):
                return
        except (OSError, ValueError):
            return
        check_settings(self.output, receipt["settings"], self.settings)
        stamps, unchecked = hashlib.sha256(), Journal(journal.file.with_name("unchecked"))
        unchecked.file.touch()
        try:
            with self.output.open("rb") as lines:
                rows = map(json.loads, lines)
                for stamp, _ in unchecked.noting(
                    (_stamp(self._record_of(row, records)), row) for row in rows
                ):
                    stamps.update(stamp.encode())
            if stamps.hexdigest() != receipt["input"]:
                raise CannotResume(self.output, "it was made from records with other content")
            unchecked.file.replace(journal.file)
        finally:
            unchecked.file.unlink(missing_ok=True)
        yield from journal

    def _record_of(self, row: Row, records: Records) -> Record | BadRecord:
        record = next(records, None)
        if record is None:
            raise CannotResume(self.output, f"the input now ends before the record {row['id']}")
        if record.id != row["id"]:
            raise CannotResume(self.output, f"the input has {record.id} where it had {row['id']}")
        if isinstance(record, Record) and "signature" in row:
            then, now = row["signature"].split("|"), self.signature(record).split("|")
            if then != now:
                old, new = (
                    "|".join(p for p in a if p not in b) for a, b in ((then, now), (now, then))
                )
                raise CannotResume(self.output, f"it was scored with {old}, and not with {new}")
        return record

    @property
    def _receipt(self) -> Path:
        return (
            cache_folder() / "receipts" / hashlib.sha256(bytes(self.output.resolve())).hexdigest()
        )

    def _leave_receipt(self, stamps: str) -> None:
        with (
            suppress(OSError),
            replacing(self._receipt) as file,
        ):  # without one, a run starts afresh
            receipt = {
                "settings": self.settings,
                "input": stamps,
                "output": file_digest(self.output),
            }
            file.write_text(json_text(receipt))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stamp(record: Record | BadRecord) -> str:
    return hashlib.sha256(repr(record).encode()).hexdigest()[:16]
