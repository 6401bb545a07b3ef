"""The world's prose and the English prose, as sentences."""

import gzip
import json
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from recipes.prose import Split, Text, read_prose
from recipes.rules.documents import Source
from segue.annotation.sentences import split_text
from segue.languages import get_language
from segue.languages.world import MEASURED

WORLD = [code for code in MEASURED if code != "en"]


def read_world(data: Path, split: Split, code: str) -> list[Text]:
    """One language's texts. Each has its genre and its source as its `file`."""
    if code == "en":
        return [text for texts in read_prose(data, split).values() for text in texts]
    with gzip.open(data / "prose-world" / f"{code}.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if record["split"] == split]
    return [
        Text(
            id=record["id"],
            file=f"{record['genre']}-{record['id'].partition(':')[0]}",
            sentences=tuple(split_text(record["text"], get_language(code))),
            opens=record["id"].partition("#")[2] in ("", "0"),
            closes=False,  # a piece ends wherever something was cut out
        )
        for record in records
    ]


def reserved(data: Path, code: str) -> list[Text]:
    """Training texts that the network never saw."""
    return [t for t in read_world(data, "train", code) if t.reserved and len(t.sentences) >= 4]


def sample(texts: list[Text], sentences: int) -> list[Text]:
    """About so many sentences, in texts of five to forty, and in the corpus's order."""
    texts = [replace(t, sentences=t.sentences[:40], closes=False) for t in texts]
    texts = [text for text in texts if len(text.sentences) >= 5]
    order = np.random.default_rng(0).permutation(len(texts))
    before = np.cumsum([0, *(len(texts[index].sentences) for index in order)])
    return [texts[index] for index in sorted(order[: np.searchsorted(before, sentences)])]


def as_source(text: Text) -> Source:
    paragraphs = groupby(text.sentences, key=lambda sentence: sentence.paragraph)
    written = (" ".join(sentence.text for sentence in own) for _, own in paragraphs)
    return Source(text.id, text.file, "\n\n".join(written))
