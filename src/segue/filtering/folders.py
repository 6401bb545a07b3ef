"""The folders of kept and dropped records. Each appears whole, with a note of how it was made."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import combinations, groupby, product
from operator import attrgetter
from pathlib import Path
from typing import Any

from segue.atomic import remove_leftovers, replacing
from segue.core.errors import SetupError
from segue.core.json_text import json_text
from segue.filtering.corpus import Corpus
from segue.filtering.verdicts import Verdict
from segue.progress import track
from segue.reading.paths import is_litter

NOTE = ".segue-filter.json"
"""Hidden, so that loaders do not take it for data."""


@dataclass(frozen=True)
class Folders:
    kept: Path
    dropped: Path | None
    overwrites: bool = False
    """Whether the records that an earlier run took from other inputs may be lost."""

    def __iter__(self) -> Iterator[Path]:
        return filter(None, (self.kept, self.dropped))

    def check(self, corpus: Corpus, named: Sequence[str] = ()) -> None:
        """Writing replaces a folder, so it must hold nothing that this run could not make again."""
        inputs = map(Path, (*named, *corpus.files))
        for one, other in (*product(self, inputs), *combinations(self, 2)):
            a, b = one.resolve(), other.resolve()
            if a.is_relative_to(b) or b.is_relative_to(a):
                raise SetupError(f"{one} overlaps {other}; name a folder beside it")
        for folder in filter(Path.exists, self):
            if not folder.is_dir():
                raise SetupError(f"{folder} is a file, and records are written to a folder")
            if folder.resolve().is_mount() or folder.samefile("."):
                raise SetupError(f"{folder} cannot be replaced whole; name a folder inside it")
            note, sizes = _note(folder), _sizes(folder)
            if other_files := sizes.keys() - note.get("files", {}).keys():
                raise SetupError(
                    f"{folder} holds files that filtering did not write, such as "
                    f"{min(other_files)}; name a new folder"
                )
            sources, inputs_now = note.get("sources", {}), set(_sources(corpus, folder).values())
            for name, size in () if self.overwrites else sizes.items():
                if sources.get(name) not in inputs_now or size != note["files"][name]:
                    raise SetupError(
                        f"{folder / name} would be lost: it is from another input, or has been "
                        "changed. Name a new folder, or add --overwrite"
                    )

    def finished(self, settings: dict[str, Any]) -> dict[str, Any] | None:
        """The summary of an earlier run with these settings, if all its files are there."""
        for folder in self:
            note = _note(folder)
            if note.get("settings") != json.loads(json_text(settings)) or note["files"] != _sizes(
                folder
            ):
                return None
        return note["summary"]

    @contextmanager
    def written(self, corpus: Corpus, verdicts: Iterable[Verdict]) -> Iterator[dict[str, Any]]:
        """The caller fills in the note, or raises to leave the old folders as they were."""
        with ExitStack() as stack:
            new = []
            for folder in self:
                remove_leftovers(folder)
                new.append(stack.enter_context(replacing(folder)))
                new[-1].mkdir()
            empty, dropped = set(range(len(corpus.files))), new[1] if self.dropped else None
            for file, own in groupby(track(verdicts, "writing"), attrgetter("file")):
                corpus.split(file, own, new[0], dropped)
                empty.remove(file)
            for file in empty:
                corpus.split(file, (), new[0], dropped)
            note: dict[str, Any] = {}
            yield note
            for folder, partial in zip(self, new, strict=True):
                held = {"files": _sizes(partial), "sources": _sources(corpus, folder)}
                (partial / NOTE).write_text(json_text(note | held) + "\n")
            self.check(corpus)  # a long run leaves time to put other files there


def _sources(corpus: Corpus, folder: Path) -> dict[str, str]:
    """For each output file, the way to its input. It still holds when both are moved."""
    start = folder.resolve()
    reals = (Path(file).resolve() for file in corpus.files)
    return {
        corpus.name_of(index).as_posix(): (
            os.path.relpath(real, start) if real.anchor == start.anchor else str(real)
        )
        for index, real in enumerate(reals)
    }


def _sizes(folder: Path) -> dict[str, int]:
    return {
        path.relative_to(folder).as_posix(): path.lstat().st_size
        for path in sorted(folder.rglob("*"))
        if (path.is_symlink() or not path.is_dir())
        and path.name != NOTE
        and not is_litter(path.name)
    }


def _note(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        if isinstance(note := json.loads((folder / NOTE).read_bytes()), dict):
            return note
    return {}
