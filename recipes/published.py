"""Whole published documents, from which the rules learn what is no fault."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recipes.prose import Split, work_splits

_WHOLE_PIECES = ("answers", "forum", "summary")  # in other files an id with # is part of a work


class Published(NamedTuple):
    file: str
    id: str
    text: str
    markup: str


def published(data: Path, split: Split, words: int, longest: int = 10**9) -> Iterator[Published]:
    """About so many words of each file, in a shuffled order that never changes."""
    split_of = work_splits(data)
    for path in sorted([*data.glob("prose/*.jsonl.gz"), *data.glob("prose-modern/*.jsonl.gz")]):
        file, left = path.name.removesuffix(".jsonl.gz"), words
        if file.startswith("german"):
            continue
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            records = sorted(map(json.loads, lines), key=lambda r: zlib.crc32(r["id"].encode()))
        for record in records:
            is_whole = "#" not in record["id"] or file.startswith(_WHOLE_PIECES)
            is_wanted = left > 0 and record.get("split", split_of(record["id"])) == split
            if is_whole and is_wanted and (length := len(record["text"].split())) <= longest:
                left -= length
                markup = "markdown" if "split" in record else "plain"
                yield Published(file, record["id"], record["text"], markup)
