"""Documents of `prose-modern/` and `prose/` with their markup, drawn evenly from the files."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from recipes.prose import Split
from segue.annotation.annotator import segment
from segue.core.document import Document
from segue.core.lazy import cached_property
from segue.languages import ENGLISH
from segue.reading.record import Record

_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{1,2}[。，、]?")
_FEWEST_SENTENCES = 6
_RESERVED_ONE_IN = 12  # as in `recipes.prose`: the sentence encoder never saw these


@dataclass(frozen=True)
class Source:
    id: str
    file: str
    text: str

    @property
    def record(self) -> Record:
        return Record(id=self.id, text=self.text)

    @cached_property
    def document(self) -> Document:
        return segment(self.record, ENGLISH)

    @property
    def words(self) -> int:
        return sum(map(count_words, self.document.texts))


def count_words(text: str) -> int:
    """Chinese and Japanese count two characters as a word."""
    return len(_UNSPACED.sub(" word ", text).split())


def read_sources(data: Path, split: Split, most_words: int) -> Iterator[Source]:
    """One of each file in turn, so that any first few are a fair sample. A longer document ends
    with the paragraph that reaches `most_words`."""
    files = sorted([*(data / "prose-modern").glob("*.gz"), *(data / "prose").glob("*.gz")])
    by_file = [_read_file(path, split) for path in files if not path.name.startswith("german")]
    by_file.sort(key=lambda own: zlib.crc32(own[0].file.encode()) if own else 0)
    for source in filter(None, chain.from_iterable(zip_longest(*by_file))):
        shortened = _shortened(source, most_words)
        if len(shortened.document) >= _FEWEST_SENTENCES and shortened.words <= 1.5 * most_words:
            yield shortened


def passage_of(source: Source, size: int) -> Source | None:
    """Sentences in a row from anywhere in it, as one paragraph."""
    document = source.document
    starts = [
        start
        for start in range(len(document) - size + 1)
        if not any(document.blocks_before(i) for i in range(start + 1, start + size))
        and not any(document.block_of(i).depth for i in range(start, start + size))
    ]
    if not starts:
        return None
    start = starts[zlib.crc32(source.id.encode()) % len(starts)]
    passage = Source(source.id, source.file, " ".join(document.texts[start : start + size]))
    return passage if len(passage.document) == size else None


def _read_file(path: Path, split: Split) -> list[Source]:
    listed = json.loads((path.parent.parent / "prose" / "splits.json").read_text(encoding="utf-8"))
    split_of = {work: name for name in ("dev", "test") for work in listed[name]}
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    ids, sources = {record["id"] for record in records}, []
    for record in records:
        name, _, piece = record["id"].partition("#")
        work = name.partition("/")[0] if name.startswith("se:") else name
        own = record.get("split") or split_of.get(work, split_of.get(name, "train"))
        is_reserved = zlib.crc32(name.encode()) % _RESERVED_ONE_IN == 0
        is_unseen = own != "train" or "split" in record or is_reserved
        starts_mid_text = piece != "0" and f"{name}#0" in ids
        if own == split and is_unseen and not starts_mid_text:
            sources.append(Source(record["id"], path.name.partition(".")[0], record["text"]))
    return sorted(sources, key=lambda source: zlib.crc32(source.text.encode()))


def _shortened(source: Source, most_words: int) -> Source:
    for gap in re.finditer(r"(?<=[.!?\"”])\n\n", source.text):
        if len(source.text[: gap.start()].split()) >= most_words:
            return Source(source.id, source.file, source.text[: gap.start()])
    return source
