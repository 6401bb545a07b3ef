"""Files and folders that appear whole or not at all."""

import errno
import glob
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to fill with a file or folder, which takes the place of `target` on success.

    Until then only its owner can read it, and from then on whoever could read the old one.
    """
    real = target.resolve()
    with naming_when_full(target):
        real.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(".partial", f"{hidden_name(real)}.", real.parent) as private:
            partial, previous = Path(private, "new"), Path(private, "previous")
            yield partial
            for new in (partial, *partial.rglob("*")):
                _copy_access(real / new.relative_to(partial), new)
            try:
                if partial.is_dir() and real.is_dir():  # a rename cannot replace a full folder
                    real.rename(previous)
                partial.replace(real)
            finally:
                if previous.exists() and not real.exists():
                    previous.rename(real)


def hidden_name(target: Path) -> str:
    """How the names of its helpers begin. It is short enough to take an ending."""
    name = os.fsencode(target.name)
    return f".{target.name if len(name) <= 200 else hashlib.sha256(name).hexdigest()}"


def remove_leftovers(target: Path) -> None:
    """What a killed process had written. Only for one who knows that no other writes `target`."""
    real = target.resolve()
    for leftover in real.parent.glob(f"{glob.escape(hidden_name(real))}.????????.partial"):
        shutil.rmtree(leftover, ignore_errors=True)


@contextmanager
def naming_when_full(name: Path | str) -> Iterator[None]:
    """A write that finds no room does not say where."""
    try:
        yield
    except OSError as error:
        if error.errno in _OUT_OF_ROOM:
            raise OSError(error.errno, os.strerror(error.errno), str(name)) from error
        raise


def _copy_access(old: Path, new: Path) -> None:
    if not old.exists() or old.is_dir() != new.is_dir():
        return
    before = old.stat()
    for owner in (-1, before.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):  # members may set the group, but only root the owner
            os.chown(new, owner, before.st_gid)
    with suppress(PermissionError):  # some file systems have no modes
        shutil.copymode(old, new)
