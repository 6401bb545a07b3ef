"""Files and folders that appear whole or not at all."""

import errno
import glob
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_ACLS = ("system.posix_acl_access", "system.posix_acl_default")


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
                if sys.platform == "win32" and partial.is_file() and real.is_file():
                    _replace_on_windows(real, partial, previous)
                else:
                    partial.replace(real)
            finally:
                if previous.exists() and not real.exists():
                    previous.rename(real)


def rewrite(path: Path, data: bytes) -> None:
    """New content for a user's own file, which keeps its links, owner, ACL and attributes."""
    old = path.stat()
    # Only on Linux can Python copy an ACL, and only its owner can make a file like it.
    can_be_copied = sys.platform == "linux" and old.st_uid == os.geteuid()
    if can_be_copied and old.st_nlink == 1 and old.st_gid in (os.getegid(), *os.getgroups()):
        with replacing(path) as partial:
            partial.write_bytes(data)
        return
    before = path.read_bytes()
    with naming_when_full(path):
        try:
            _overwrite(path, data)
        except BaseException:
            _overwrite(path, before)
            raise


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


def _overwrite(path: Path, data: bytes) -> None:
    """The file keeps its room until the end, so the old content would fit again."""
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()


def _replace_on_windows(old: Path, new: Path, backup: Path) -> None:
    """Unlike a rename, ReplaceFile gives the new file the old one's ACL."""
    if sys.platform == "win32":
        import ctypes

        if not ctypes.windll.kernel32.ReplaceFileW(str(old), str(new), str(backup), 0, None, None):
            raise ctypes.WinError()


def _copy_attributes(old: Path, new: Path) -> None:
    """Among them is the ACL. Without it, the group would get the rights of the ACL's mask."""
    if sys.platform != "linux":
        return
    names: list[str] = []
    with suppress(OSError):  # some file systems have none
        names = os.listxattr(old)
        for inherited in set(_ACLS).intersection(os.listxattr(new)).difference(names):
            os.removexattr(new, inherited)
    for name in sorted(names, key=_ACLS.__contains__):  # an ACL may forbid writing, so it is last
        with nullcontext() if name in _ACLS else suppress(OSError):  # some are only root's to set
            os.setxattr(new, name, os.getxattr(old, name))


def _copy_access(old: Path, new: Path) -> None:
    if not old.exists() or old.is_dir() != new.is_dir():
        return
    before = old.stat()
    for owner in (-1, before.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):  # members may set the group, but only root the owner
            os.chown(new, owner, before.st_gid)
    _copy_attributes(old, new)
    with suppress(PermissionError):  # some file systems have no modes
        shutil.copymode(old, new)
