"""Which files a folder's linting takes in: documents that neither git nor the settings ignore."""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from segue.core.errors import SegueError, SegueWarning, SetupError
from segue.reading.documents.includes import included_files
from segue.reading.formats import FORMATS, format_of
from segue.reading.own_reports import is_own_report
from segue.reading.paths import STDIN, is_litter

TEXT_FORMATS = frozenset(
    kind for kind, reader in FORMATS.items() if reader.startswith(("markup.", "plain.read_plain"))
)
"""Those in which the file itself is the text that findings point into."""
_WALKED = TEXT_FORMATS | {
    kind for kind, reader in FORMATS.items() if reader.endswith(("_notebook", "_subtitles"))
}
_NEVER_ENTERED = frozenset({"node_modules", "site-packages", "venv", "__pycache__", "_build"})
_NO_PROSE = GitIgnoreSpec.from_lines(
    [
        "requirements*.txt",
        "constraints*.txt",
        "CMakeLists.txt",
        "robots.txt",
        "LICEN[CS]E*",
        "*.toml",
    ]
)

_Ignores = list[tuple[Path, GitIgnoreSpec]]


@dataclass
class Found:
    files: list[str] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files of other kinds, and links to folders."""
    errors: list[str] = field(default_factory=list)
    """Of the folders that could not be listed."""


def find_documents(
    paths: Sequence[str], is_excluded: Callable[[Path], bool], encoding: str | None = None
) -> Found:
    """A file that is named is always taken, and brings those that it includes."""
    found = Found()
    for name in paths:
        if name != STDIN and not Path(name).exists():
            raise SetupError(f"{name}: no such file or folder")
        if name == STDIN or not Path(name).is_dir():
            found.files.append(name)
            if name != STDIN and Path(name).is_file():
                included = _included(name, encoding)
                found.files += [own for own in included if not is_excluded(Path(own))]
            continue
        for path in _walk(Path(name), _ignores_above(Path(name).resolve()), found.errors):
            if is_excluded(path):
                continue
            if format_of(path.name) in _WALKED and path.is_file() and not is_own_report(path):
                found.files.append(str(path))
            else:
                found.skipped.append(path)
    real = {os.path.realpath(name): name for name in reversed(found.files)}
    found.files = list(real.values())[::-1]
    found.skipped = [path for path in found.skipped if os.path.realpath(path) not in real]
    return found


def may_hold_prose(skipped: Path) -> bool:
    kinds = (*_WALKED, "docx", "doc", "odt", "rtf", "pdf", "epub")
    return skipped.is_dir() or format_of(skipped.name) in kinds


def path_in_repository(name: str) -> str:
    """As GitHub knows a file. Outside any repository, it is relative to the working folder."""
    path = Path(name).parent.resolve() / Path(name).name
    top = _repository_of(path.parent) or Path.cwd().resolve()
    return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()


def is_pattern(line: str) -> bool:
    """For git a line such as `obj\\` matches nothing, where pathspec raises an error."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _included(name: str, encoding: str | None) -> list[str]:
    try:
        return included_files(Path(name), encoding)
    except (SegueError, OSError) as error:
        warnings.warn(
            f"{name}: its includes were not followed: {error}", SegueWarning, stacklevel=1
        )
        return []


def _repository_of(folder: Path) -> Path | None:
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)


def _walk(folder: Path, ignores: _Ignores, errors: list[str]) -> Iterator[Path]:
    real = folder.resolve()
    try:
        ignores = ignores + _ignores_in(real / ".gitignore", real)
        paths = sorted(folder.iterdir())
    except OSError as error:
        errors.append(f"{folder}: {error.strerror}")
        return
    for path in paths:
        name = path.name
        if name.startswith((".", "~$")) or is_litter(name) or _is_ignored(real / name, ignores):
            continue
        if not path.is_dir():
            yield from [] if _NO_PROSE.match_file(name) else [path]
        elif name not in _NEVER_ENTERED:
            yield from [path] if path.is_symlink() else _walk(path, ignores, errors)


def _ignores_above(folder: Path) -> _Ignores:
    """The patterns of the repository's folders that lead to this one."""
    if (top := _repository_of(folder)) is None:
        return []
    above = [parent for parent in reversed(folder.parents) if parent.is_relative_to(top)]
    ignores = _ignores_in(top / ".git" / "info" / "exclude", top)
    ignores += [own for parent in above for own in _ignores_in(parent / ".gitignore", parent)]
    return [] if folder != top and _is_ignored(folder, ignores) else ignores  # it was asked for


def _ignores_in(file: Path, base: Path) -> _Ignores:
    if not file.is_file():
        return []
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return [(base, GitIgnoreSpec.from_lines(filter(is_pattern, lines)))]


def _is_ignored(path: Path, ignores: _Ignores) -> bool:
    """The deepest .gitignore that has a matching pattern decides."""
    slash = "/" * path.is_dir()
    verdicts = (
        spec.check_file(path.relative_to(base).as_posix() + slash).include
        for base, spec in reversed(ignores)
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)
