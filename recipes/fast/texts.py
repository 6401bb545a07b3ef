"""The real texts that `fast` learns from: `prose/` and `prose-modern/`, as lists of sentences."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from recipes.prose import Split
from segue.annotation.sentences import split_blocks
from segue.core.blocks import Kind
from segue.languages import language_of
from segue.reading.markup import blocks_of
from segue.reading.record import Record


class Text(NamedTuple):
    id: str
    source: str
    sentences: list[str]

    @property
    def work(self) -> str:
        name = self.id.partition("#")[0]
        return name.partition("/")[0] if name.startswith("se:") else name

    @property
    def opens(self) -> bool:
        """Later pieces of a work start mid-text. An answer's number is no piece's."""
        return self.id.partition("#")[2] in ("", "0") or self.id.startswith(_WHOLE)


_WHOLE = ("dolly:", "oasst:", "stackexchange:", "squality:")


class Corpus:
    """Draws texts so that a file counts by the square root of its size."""

    def __init__(self, files: dict[str, list[Text]]) -> None:
        self.files = {name: texts for name, texts in files.items() if texts}
        sizes = [sum(len(text.sentences) for text in own) for own in self.files.values()]
        self._bounds = np.cumsum(np.sqrt(sizes)) / np.sqrt(sizes).sum()
        self._lists = list(self.files.values())

    def where(self, chosen: Callable[[Text], bool]) -> "Corpus":
        return Corpus({name: list(filter(chosen, own)) for name, own in self.files.items()})

    def file(self, rng: Generator) -> list[Text]:
        return self._lists[np.searchsorted(self._bounds[:-1], rng.random())]

    def text(self, rng: Generator, file: list[Text] | None = None) -> Text:
        file = file or self.file(rng)
        return file[rng.integers(len(file))]

    def passage(self, rng: Generator, longest: int = 60) -> list[str]:
        """Of any length from two sentences. Half of them are a text's start."""
        sentences = self.text(rng).sentences
        size = min(some_length(rng, longest), len(sentences))
        start = rng.integers(len(sentences) - size + 1) * rng.integers(2)
        return sentences[start : start + size]

    def long_works(self, longest: int) -> list[list[str]]:
        """The pieces of each work joined again."""
        works = (
            [sentence for text in pieces for sentence in text.sentences]
            for texts in self._lists
            for _, own in groupby(texts, lambda text: text.work)
            if len(pieces := list(own)) > 2 and not pieces[0].id.startswith(_WHOLE)
        )
        return [work[:longest] for work in works]


def some_length(rng: Generator, longest: int, shortest: int = 2) -> int:
    return round(np.exp(rng.uniform(np.log(shortest), np.log(longest))))


def read_corpus(data: Path, split: Split) -> Corpus:
    """The English texts of two sentences or more."""
    paths = [*sorted(data.glob("prose/*.jsonl.gz")), *sorted(data.glob("prose-modern/*.jsonl.gz"))]
    return Corpus(
        {
            path.name.removesuffix(".jsonl.gz"): list(_texts(path, split, data))
            for path in paths
            if not path.name.startswith("german")
        }
    )


def read_world(data: Path, split: Split) -> dict[str, Corpus]:
    """For each language of `prose-world/`, with a file for each of its sources."""
    world = {}
    for path in sorted(data.glob("prose-world/*.jsonl.gz")):
        code, files = path.name.partition(".")[0], defaultdict(list)
        for text in _texts(path, split, data, code):
            files[text.id.partition(":")[0]].append(text)
        world[code] = Corpus(files)
    return world


def sentences_of(text: str, code: str = "en") -> list[str]:
    """As they are read, in a language that is known."""
    record = Record(text=text)
    blocks = [block for block in blocks_of(record) if block.kind != Kind.OMITTED]
    return [own.text for own in split_blocks(blocks, text, language_of(code), False)]


def _texts(path: Path, split: Split, data: Path, code: str = "en") -> Iterator[Text]:
    listed = _listed_splits(data)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            text = Text(record["id"], record["text"], [])
            name = text.id.partition("#")[0]
            if record.get("split", listed.get(text.work, listed.get(name, "train"))) == split:
                text.sentences.extend(sentences_of(text.source, code))
                if len(text.sentences) >= 2:
                    yield text


@cache
def _listed_splits(data: Path) -> dict[str, str]:
    listed = json.loads((data / "prose" / "splits.json").read_text(encoding="utf-8"))
    return {work: name for name in ("dev", "test") for work in listed[name]}
