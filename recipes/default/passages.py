"""Passages of the open prose, old and modern. Each draw is seeded by its own text."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from recipes.prose import Split, is_reserved, work_splits
from segue.annotation.annotator import segment
from segue.core.document import Document
from segue.languages.english import ENGLISH
from segue.reading.record import Record

_LONGEST_SENTENCE = 55  # words; longer ones teach no more, and cost more


@dataclass(frozen=True)
class Source:
    id: str
    file: str
    text: str
    is_markdown: bool

    def document(self) -> Document:
        markup = "markdown" if self.is_markdown else "plain"
        return segment(Record(text=self.text, markup=markup), ENGLISH)


@dataclass(frozen=True)
class Passage:
    source: Source
    document: Document
    neighbours: tuple[str, ...]
    """Sentences from far off in the same text."""


def seeded(text: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(text.encode()))


def sources(data: Path, split: Split) -> dict[str, list[Source]]:
    """By file, in a shuffled order. Of `prose/` for training, only what `light` never saw."""
    split_of = work_splits(data)
    found = {}
    for path in sorted([*data.glob("prose/*.jsonl.gz"), *data.glob("prose-modern/*.jsonl.gz")]):
        file, is_modern = path.name.removesuffix(".jsonl.gz"), path.parent.name == "prose-modern"
        if file.startswith("german"):
            continue
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            own = [
                Source(record["id"], file, record["text"], is_modern)
                for record in map(json.loads, lines)
                if record.get("split", split_of(record["id"])) == split
                and (is_modern or split != "train" or is_reserved(record["id"]))
            ]
        found[file] = sorted(own, key=lambda source: zlib.crc32(source.id.encode()))
    return found


def passages(own: list[Source], fewest: int, most: int) -> Iterator[Passage]:
    """Runs of plain paragraphs: one from each text, then a second, and so on."""
    remaining = [_passages_of(source, fewest, most) for source in own]
    while remaining:
        going = []
        for each in remaining:
            if passage := next(each, None):
                going.append(each)
                yield passage
        remaining = going


def _passages_of(source: Source, fewest: int, most: int) -> Iterator[Passage]:
    document, rng = source.document(), seeded(source.id)
    spans = []
    for stretch in document.stretches():
        start = stretch.start
        while start + (size := int(rng.integers(fewest, most + 1))) <= stretch.stop:
            spans.append(range(start, start + size))
            start += size
        if stretch.stop - start >= fewest:
            spans.append(range(start, stretch.stop))
    # People score whole texts more often than excerpts, so openings are favoured.
    order = sorted(spans, key=lambda span: rng.random() - 0.4 * (span.start == 0))
    for span in order:
        texts = document.texts
        if all(len(texts[at].split()) <= _LONGEST_SENTENCE for at in span):
            sentences = tuple(replace(document.sentences[at], block=0) for at in span)
            far = texts[: max(0, span.start - 10)] + texts[span.stop + 10 :]
            neighbours = tuple(text for text in far if 5 <= len(text.split()) <= 30)
            yield Passage(source, Document(sentences), neighbours)


def starts(own: list[Source], count: int, most: int) -> Iterator[Document]:
    """Texts as they were written, headings and lists too, up to `most` sentences."""
    documents = (source.document() for source in own)
    for document in islice((d for d in documents if len(d) >= 4), count):
        yield cut(document, most)


def cut(document: Document, length: int) -> Document:
    sentences = document.sentences[:length]
    return replace(document, sentences=sentences, blocks=document.blocks[: sentences[-1].block + 1])
