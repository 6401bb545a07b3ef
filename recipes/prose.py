"""The open training text: its files, its fixed splits, and windows of sentences."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from segue.annotation.sentences import split_text
from segue.core.document import Sentence
from segue.languages import get_language

Split = Literal["train", "dev", "test"]
_RESERVED_ONE_IN = 12


@dataclass(frozen=True)
class Text:
    id: str
    file: str
    sentences: tuple[Sentence, ...]
    opens: bool
    """Whether the first sentence is a real opening: later pieces of a work start mid-text."""
    closes: bool

    @property
    def genre(self) -> str:
        return self.file.partition("-")[0]

    @property
    def reserved(self) -> bool:
        """Training texts that the encoder never sees, so that what is fitted on top is honest."""
        return is_reserved(self.id)


def is_reserved(text_id: str) -> bool:
    return zlib.crc32(text_id.partition("#")[0].encode()) % _RESERVED_ONE_IN == 0


def work_splits(data: Path) -> Callable[[str], str]:
    """A text's id -> its split, which is that of the whole work."""
    listed = json.loads((data / "prose" / "splits.json").read_text(encoding="utf-8"))
    splits = {work: name for name in ("dev", "test") for work in listed[name]}

    def split_of(text_id: str) -> str:
        name = text_id.partition("#")[0]
        work = name.partition("/")[0] if name.startswith("se:") else name
        return splits.get(work, splits.get(name, "train"))

    return split_of


def read_prose(data: Path, split: Split, language: str = "en") -> dict[str, list[Text]]:
    """The texts of one split, by file name."""
    split_of = work_splits(data)
    return {
        path.name.removesuffix(".jsonl.gz"): list(_read_file(path, split, split_of, language))
        for path in sorted((data / "prose").glob("*.jsonl.gz"))
        if path.name.startswith("german") == (language == "de")
    }


def _read_file(
    path: Path, split: Split, split_of: Callable[[str], str], language: str
) -> Iterator[Text]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    for record in records:
        _, in_pieces, piece = record["id"].partition("#")
        if split_of(record["id"]) == split:
            yield Text(
                id=record["id"],
                file=path.name.removesuffix(".jsonl.gz"),
                sentences=tuple(split_text(record["text"], get_language(language))),
                opens=piece in ("", "0"),
                # Pieces, and the encyclopedia's articles, are cut short of their ending.
                closes=not in_pieces and not path.name.startswith("encyclopedic"),
            )


def windows_of(
    texts: Sequence[Text], size: int, count: int, *, openings: bool = False, seed: int = 0
) -> list[tuple[Sentence, ...]]:
    """Up to `count` runs of `size` sentences that do not overlap, drawn with a seed."""
    rng = np.random.default_rng(seed)
    windows = []
    for text in texts:
        n = len(text.sentences)
        if n >= size and (text.opens or not openings):
            starts = [0] if openings else range(rng.integers(n % size + 1), n - size + 1, size)
            windows += [text.sentences[start : start + size] for start in starts]
    return [windows[index] for index in sorted(rng.permutation(len(windows))[:count])]


def whole_works(texts: Sequence[Text]) -> list[tuple[Sentence, ...]]:
    """A work's pieces joined again, with their paragraphs."""
    works: dict[str, list[Sentence]] = {}
    for text in texts:
        own = works.setdefault(text.id.partition("#")[0], [])
        offset = own[-1].paragraph + 1 if own else 0
        own += [replace(s, paragraph=s.paragraph + offset) for s in text.sentences]
    return list(map(tuple, works.values()))
