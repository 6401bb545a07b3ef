"""Where the linter keeps what it has read: in the user's own cache, never in the project."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from diskcache import Cache

from segue.core.cache import cache_folder
from segue.core.errors import SetupError
from segue.memory import Store

_MOST_BYTES = 1_000_000_000


@contextmanager
def disk_store() -> Iterator[Store]:
    folder = cache_folder() / "lint"
    try:
        with Cache(folder, size_limit=_MOST_BYTES, sqlite_synchronous=0) as store:
            yield store
    except sqlite3.Error as error:
        raise SetupError(f"the cache {folder}: {error}; delete it, or use --no-cache") from error
