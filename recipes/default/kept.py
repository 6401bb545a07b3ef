"""Keeps what the language model computes on disk, so that only the first run takes hours."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from segue.memory import remembering


class _Table:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.execute("pragma journal_mode=wal")
        database.execute("pragma synchronous=off")
        database.execute("create table if not exists kept (key text primary key, value blob)")

    def get(self, key: str) -> bytes | None:
        row = self.database.execute("select value from kept where key = ?", (key,)).fetchone()
        return row and row[0]

    def __setitem__(self, key: str, value: bytes) -> None:
        self.database.execute("replace into kept values (?, ?)", (key, value))


@contextmanager
def keeping_readings() -> Iterator[None]:
    path = Path(os.environ.get("SEGUE_READINGS", user_cache_path("segue") / "readings.sqlite"))
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, 60, isolation_level=None)
    with closing(database), remembering(_Table(database), "bundled"):
        yield
