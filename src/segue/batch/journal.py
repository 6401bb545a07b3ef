"""The rows of a run, kept beside its output until that is whole, so that it can be resumed.

Each line is a stamp and a row. The stamp is a checksum of the record, and the row holds the model's
signature, so a resumed run never mixes in rows of other input or of another model.
"""

import json
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from segue.batch.rows import Row, RowTask
from segue.batch.workers import Batch
from segue.core.errors import SetupError
from segue.reading.record import BadRecord, Record
from segue.reporting.formats import json_text

_UNSTAMPED = "-" * 8


@dataclass(frozen=True)
class StampedTask:
    """Records -> their rows, each with its line for the journal."""

    task: RowTask
    signature: Callable[[Record], str]

    def __call__(self, batch: Batch) -> list[tuple[Row, str]]:
        rows = zip(batch, self.task(batch), strict=True)
        return [(row, f"{self._stamp(r)} {json_text(row)}\n") for r, row in rows]

    def gave(self, record: Record | BadRecord, stamp: str, row: Row) -> bool:
        """Whether an earlier run made this row of this record, with the same settings."""
        if row.get("id") != record.id:
            return False
        if "error" in row and "signature" not in row:
            # The stand-in for a record that killed its worker was stamped in its place.
            stand_in = BadRecord(record.id, row["error"])
            is_same = isinstance(record, Record) and stamp == self._stamp(stand_in)
            return is_same or stamp in (_UNSTAMPED, self._stamp(record))
        return (
            isinstance(record, Record)
            and stamp in (_UNSTAMPED, self._stamp(record))
            and row.get("signature") == self.signature(record)
            and all(name in row for name in self.task.keep)
        )

    def _stamp(self, record: Record | BadRecord) -> str:
        return f"{zlib.crc32(repr((record, self.task.keep)).encode()):08x}"


class Journal:
    def __init__(self, file: Path, output: Path) -> None:
        self._file, self._output = file, output

    def adopt_output(self, inputs: Iterable[str]) -> None:
        """With no journal, JSON Lines output that is newer than every input counts as done."""
        if self._file.exists() or not self._output.is_file():
            return
        written = self._output.stat().st_mtime_ns
        if all(Path(p).is_file() and Path(p).stat().st_mtime_ns <= written for p in inputs):
            with self._output.open("rb") as lines, self._file.open("wb") as file:
                file.writelines(f"{_UNSTAMPED} ".encode() + line for line in lines)

    def replay(self, task: StampedTask, records: Iterator[Record | BadRecord]) -> Iterator[Row]:
        """The rows that are done, each taking its record out of `records`."""
        whole = 0
        for stamp, row, size in self._entries():
            record = next(records, None)
            if record is None or not task.gave(record, stamp, row):
                raise SetupError(
                    f"cannot resume {self._output}: the input, the model or an option has changed "
                    f"since {row.get('id')} was scored. Leave out --resume to start afresh"
                )
            whole += size
            yield row
        with self._file.open("ab") as file:
            file.truncate(whole)  # a kill can cut the last line short

    def extend(self, results: Iterable[tuple[Row, str]]) -> Iterator[Row]:
        with self._file.open("ab") as file:
            for row, line in results:
                file.write(line.encode())
                yield row

    def rows(self) -> Iterator[Row]:
        return (row for _, row, _ in self._entries())

    def _entries(self) -> Iterator[tuple[str, Row, int]]:
        self._file.touch()
        with self._file.open("rb") as lines:
            for line in lines:
                try:
                    stamp, _, text = line.decode().partition(" ")
                    row = json.loads(text)
                except ValueError:
                    return
                if not (text.endswith("\n") and isinstance(row, dict)):
                    return
                yield stamp, row, len(line)


@contextmanager
def journal_for(output: Path, resume: bool) -> Iterator[Journal]:
    """A hidden folder, which stays if the run fails after doing some work."""
    folder = output.resolve().with_name(f".{output.name[:100]}.resume")
    folder.mkdir(parents=True, exist_ok=True)
    file, lock = folder / "rows", FileLock(folder / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SetupError(f"another run is writing {output}") from None
    is_done = False
    try:
        if not resume:
            file.unlink(missing_ok=True)
        yield Journal(file, output)
        is_done = True
    finally:
        lock.release()
        if is_done or not (file.exists() and file.stat().st_size):
            shutil.rmtree(folder, ignore_errors=True)
