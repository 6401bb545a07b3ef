"""Keeps parses between runs of recipes and benchmarks, which spend most of their time parsing."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from segue.annotation.annotator import Annotator, segment
from segue.core.cache import cache_folder
from segue.core.document import Document, Token
from segue.languages import get_language
from segue.reading.record import Record


def parsed(
    records: Sequence[Record], language: str = "en", named_entities: bool = False
) -> list[Document]:
    annotator = Annotator(get_language(language), named_entities=named_entities)
    documents = [segment(record, annotator.language) for record in records]
    cache_folder().mkdir(parents=True, exist_ok=True)
    path = cache_folder() / f"parses-{language}{'-entities' * named_entities}.sqlite"
    with closing(sqlite3.connect(path, timeout=600)) as cache:
        cache.execute("CREATE TABLE IF NOT EXISTS parses (text TEXT PRIMARY KEY, tokens TEXT)")

        def stored(text: str) -> str | None:
            row = cache.execute("SELECT tokens FROM parses WHERE text = ?", [text]).fetchone()
            return row and row[0]

        missing = [d for d in documents if not all(map(stored, d.texts))]
        for start in range(0, len(missing), 200):
            fresh = annotator.annotate(missing[start : start + 200])
            rows = [(s.text, json.dumps(s.tokens)) for d in fresh for s in d.sentences]
            with cache:
                cache.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", rows)

        def restored(document: Document) -> Document:
            sentences = (
                replace(s, tokens=tuple(Token(*word) for word in json.loads(stored(s.text))))
                for s in document.sentences
            )
            return replace(document, sentences=tuple(sentences))

        return annotator.annotate([restored(document) for document in documents])
