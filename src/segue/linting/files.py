"""Which files a folder's linting takes in: documents that neither git nor the settings ignore."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from segue.core.errors import SetupError
from segue.reading.formats import FORMATS, format_of
from segue.reading.paths import STDIN

TEXT_FORMATS = frozenset(
    "md markdown mdx rst rest tex latex txt text html htm xhtml".split()  # noqa: SIM905
) & set(FORMATS)
_NEVER_ENTERED = frozenset({"node_modules", "site-packages", "venv", "__pycache__", "_build"})
_NO_PROSE = GitIgnoreSpec.from_lines(
    ["requirements*.txt", "constraints*.txt", "CMakeLists.txt", "robots.txt", "LICEN[CS]E*"]
)

_Ignores = list[tuple[Path, GitIgnoreSpec]]


def find_documents(paths: Sequence[str], is_excluded: Callable[[Path], bool]) -> list[str]:
    """A file that is named is always taken."""
    found: list[str] = []
    for name in paths:
        if name != STDIN and not Path(name).exists():
            raise SetupError(f"{name}: no such file or folder")
        if name != STDIN and Path(name).is_dir():
            inside = _walk(Path(name), _ignores_above(Path(name).resolve()))
            found += [str(path) for path in inside if not is_excluded(path)]
        else:
            found.append(name)
    return list({os.path.realpath(name): name for name in reversed(found)}.values())[::-1]


def _walk(folder: Path, ignores: _Ignores) -> Iterator[Path]:
    real = folder.resolve()
    ignores = ignores + _ignores_in(real / ".gitignore", real)
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or _is_ignored(real / path.name, ignores):
            continue
        if path.is_dir():
            if path.name not in _NEVER_ENTERED and not path.is_symlink():
                yield from _walk(path, ignores)
        elif format_of(path.name) in TEXT_FORMATS and path.is_file():
            yield from [] if _NO_PROSE.match_file(path.name) else [path]


def _ignores_above(folder: Path) -> _Ignores:
    """The patterns of the repository's folders that lead to this one."""
    top = next((f for f in (folder, *folder.parents) if (f / ".git").exists()), None)
    if top is None:
        return []
    above = [parent for parent in reversed(folder.parents) if parent.is_relative_to(top)]
    ignores = _ignores_in(top / ".git" / "info" / "exclude", top)
    ignores += [own for parent in above for own in _ignores_in(parent / ".gitignore", parent)]
    return [] if folder != top and _is_ignored(folder, ignores) else ignores  # it was asked for


def _ignores_in(file: Path, base: Path) -> _Ignores:
    if not file.is_file():
        return []
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return [(base, GitIgnoreSpec.from_lines(lines))]


def _is_ignored(path: Path, ignores: _Ignores) -> bool:
    """The deepest file with a word on it decides."""
    slash = "/" * path.is_dir()
    verdicts = (
        spec.check_file(path.relative_to(base).as_posix() + slash).include
        for base, spec in reversed(ignores)
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)
