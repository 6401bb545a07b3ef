"""A summary's source documents as one list of sentences, the same however they were given."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.normalise import normalise
from segue.annotation.sentences import split_text
from segue.core.arrays import Floats, Ints
from segue.core.errors import LimitError, SegueError
from segue.core.limits import MAX_DOCUMENT_CHARACTERS, MAX_SOURCE_SENTENCES
from segue.languages import Language
from segue.ordering.sources.dates import read_dates
from segue.reading.record import SourceDocument

_SUPPORTING = 3
_SECONDS_A_DAY = 86_400
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, kw_only=True)
class Support:
    """A source sentence behind the placement of a summary sentence."""

    document: str
    date: str | None
    sentence: int
    """Its index in that document."""
    text: str
    weight: float
    """From 0 to 1: its similarity, or for Ji & Pulman's methods its class's probability."""


@dataclass(frozen=True)
class Cluster:
    """Documents by date and then by content, without the empty ones and the repeats."""

    documents: list[SourceDocument]
    days: Floats
    """Each document's date as a number of days, or NaN."""
    texts: list[str]
    owner: Ints
    """Each sentence's document."""
    language: Language
    date_faults: tuple[str, ...] = ()

    @property
    def starts(self) -> Ints:
        """Each document's first sentence."""
        return np.searchsorted(self.owner, np.arange(len(self.documents)))

    @property
    def position(self) -> Ints:
        """Each sentence's index in its document."""
        return np.arange(len(self.texts)) - self.starts[self.owner]

    def support(self, weights: Floats, rank: Floats | None = None) -> list[list[Support]]:
        """For each row of weights on the sentences, the few that rank highest, by default by it."""
        position = self.position
        keys = np.where(weights > 0, -np.round(weights if rank is None else rank, 9), np.inf)
        return [
            [
                Support(
                    document=self.documents[self.owner[s]].id,
                    date=self.documents[self.owner[s]].date,
                    sentence=int(position[s]),
                    text=self.texts[s],
                    weight=round(float(row[s]), 4),
                )
                for s in best
                if row[s] > 0
            ]
            for row, best in zip(
                weights, np.argsort(keys, kind="stable")[:, :_SUPPORTING], strict=True
            )
        ]


def build_cluster(documents: Sequence[SourceDocument], language: Language) -> Cluster:
    size = sum(len(document.text) for document in documents)
    if size > MAX_DOCUMENT_CHARACTERS:
        raise LimitError(
            f"the documents have {size:,} characters, over the limit of {MAX_DOCUMENT_CHARACTERS:,}"
        )
    entries, faults, count = [], [], 0
    for document, date in zip(documents, read_dates([d.date for d in documents]), strict=True):
        texts = [sentence.text for sentence in split_text(document.text, language)]
        if (count := count + len(texts)) > MAX_SOURCE_SENTENCES:
            raise LimitError(
                f"the documents are over the limit of {MAX_SOURCE_SENTENCES:,} sentences"
            )
        if texts and isinstance(date, SegueError):
            faults.append(f"document {document.id}: {date}")
        day = date.timestamp() / _SECONDS_A_DAY if isinstance(date, datetime) else np.inf
        entries.append((day, normalise(" ".join(texts)), texts, document))
    kept: dict[str, tuple[float, list[str], SourceDocument]] = {}
    for day, content, texts, document in sorted(entries, key=lambda e: (*e[:2], e[3].id)):
        if texts:
            kept.setdefault(content, (day, texts, document))
    return Cluster(
        documents=[document for *_, document in kept.values()],
        days=np.array([day if day < np.inf else np.nan for day, *_ in kept.values()]),
        texts=[text for _, texts, _ in kept.values() for text in texts],
        owner=np.repeat(np.arange(len(kept)), [len(texts) for _, texts, _ in kept.values()]),
        language=language,
        date_faults=tuple(faults),
    )


def stop_words(language: Language) -> frozenset[str]:
    return language.function_words | language.sentence_openers | frozenset(language.pronouns)


def count_words(
    texts: Sequence[str], skipped: Collection[str], stem: int | None = None
) -> csr_array:
    """Texts by words. Cutting words to `stem` letters joins their forms, in any language."""
    column: dict[str, int] = {}
    rows = [
        [
            column.setdefault(word[:stem], len(column))
            for word in _WORD.findall(normalise(text).casefold())
            if word not in skipped and (len(word) > 1 or word.isdigit())
        ]
        for text in texts
    ]
    owner = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    words = np.array([word for row in rows for word in row], dtype=np.int64)
    return csr_array((np.ones(len(words)), (owner, words)), shape=(len(rows), max(len(column), 1)))


def rarity(counts: csr_array) -> Floats:
    """Each word's inverse frequency among the rows, always above 0."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((counts.shape[0] + 1) / (holders + 0.5))


def scale_rows(matrix: csr_array, sizes: Floats) -> csr_array:
    """Divide each row by its size."""
    values = matrix.data / np.repeat(sizes, np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
