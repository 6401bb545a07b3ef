"""What a run has done so far, kept beside its output until that is whole."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from segue.atomic import hidden_name, naming_when_full, remove_leftovers
from segue.core.errors import SetupError
from segue.core.json_text import json_text

T = TypeVar("T")
Settings = Mapping[str, Any]
"""What decides a run's results, under the names that its user knows."""
_FLUSH_SECONDS = 0.1


class CannotResume(SetupError):
    def __init__(self, output: Path, cause: str) -> None:
        super().__init__(f"cannot resume {output}: {cause}. Leave out --resume to start afresh")


class Journal:
    """A file of JSON values that only grows, and that a kill at any moment leaves usable."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def __bool__(self) -> bool:
        return self.file.exists() and self.file.stat().st_size > 0

    def __iter__(self) -> Iterator[Any]:
        """Reading to the end also cuts off a line that a kill left unfinished."""
        if not self:
            return
        with self.file.open("r+b") as lines:
            for line in lines:
                try:
                    entry = json.loads(line.decode() if line.endswith(b"\n") else "")
                except ValueError:
                    lines.truncate(lines.tell() - len(line))
                    return
                yield entry

    def noting(self, entries: Iterable[T]) -> Iterator[T]:
        """Passes the entries on. Read the journal to its end first."""
        with self.file.open("a", encoding="ascii", newline="") as file:
            due = 0.0
            for entry in entries:
                file.write(json_text(entry) + "\n")
                if (now := monotonic()) > due:
                    file.flush()
                    due = now + _FLUSH_SECONDS
                yield entry


@contextmanager
def work_folder(output: Path, settings: Settings, resume: bool) -> Iterator[Path]:
    """A hidden folder for journals, which stays if the run fails after doing some work."""
    real = output.resolve()
    folder = real.with_name(f"{hidden_name(real)}.resume")
    noted, lock = folder / "settings", FileLock(folder / "lock", blocking=False)

    def journals() -> list[Path]:
        return [file for file in folder.iterdir() if file.name not in ("lock", "settings")]

    with naming_when_full(output):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise SetupError(f"another run is writing {output}") from None
        remove_leftovers(output)
        is_done = False
        try:
            if resume and noted.exists() and any(map(Journal, journals())):
                check_settings(output, json.loads(noted.read_bytes()), settings)
            else:
                for file in journals():
                    file.unlink()
                noted.write_text(json_text(settings))
            yield folder
            is_done = True
        finally:
            is_spent = is_done or not any(map(Journal, journals()))
            lock.release()
            if is_spent:
                shutil.rmtree(folder, ignore_errors=True)


def check_settings(output: Path, then: Settings, now: Settings) -> None:
    def shown(value: Any) -> str:
        return "not given" if value in (None, []) else json.dumps(value, ensure_ascii=False)

    now = json.loads(json_text(now))
    for name in {**then, **now}:
        if (old := then.get(name)) != (new := now.get(name)):
            raise CannotResume(output, f"{name} was {shown(old)}, and is now {shown(new)}")
