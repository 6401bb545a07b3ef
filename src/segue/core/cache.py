"""Where Segue keeps what it can fetch or work out again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("SEGUE_CACHE_DIR") or user_cache_path("segue"))
