"""Files and folders that appear whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to fill with a file or folder, which takes the place of `target` on success."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    stem = f".{target.name[:100]}.{uuid.uuid4().hex[:8]}"
    partial, previous = target.with_name(f"{stem}.partial"), target.with_name(f"{stem}.previous")
    try:
        yield partial
        if partial.is_dir() and target.is_dir():  # a rename cannot replace a full folder
            target.rename(previous)
        partial.replace(target)
    finally:
        if previous.exists() and not target.exists():
            previous.rename(target)
        for leftover in (partial, previous):
            if leftover.is_dir():
                shutil.rmtree(leftover)
            else:
                leftover.unlink(missing_ok=True)
