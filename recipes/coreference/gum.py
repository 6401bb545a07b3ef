"""GUM's gold chains, and how the mentions of another parse of the same text are matched to them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recipes.cache import parsed
from segue.annotation.coreference.profiles import children_of, noun_phrase
from segue.annotation.mentions import ancestry
from segue.annotation.normalise import normalise
from segue.core.document import Document, Sentence
from segue.reading.paths import read_records
from segue.reading.record import Record


class Span(NamedTuple):
    """Counted in gold tokens. `head` is the span's highest word in the gold tree."""

    sentence: int
    start: int
    end: int
    head: int


def read_gum(data: Path, split: str) -> list[Document]:
    return [r.document for r in read_records([data / "gum" / f"gum.{split}.conllu.gz"])]


def reparsed(gold: Sequence[Document]) -> list[Document]:
    """The sentences' raw text, tokenised and parsed as a user's would be."""
    return parsed([Record(sentences=tuple(document.texts)) for document in gold])


def gold_mentions(gold: Document) -> list[tuple[Span, str]]:
    return [
        (_span(index, sentence, start, end), chain)
        for index, sentence in enumerate(gold.sentences)
        for start, end, chain in sentence.chains
    ]


def found_spans(document: Document, gold: Document) -> list[Span]:
    """Each mention's phrase, carried over to the gold tokens by counting characters."""
    spans = []
    for index, (ours, theirs) in enumerate(zip(document.sentences, gold.sentences, strict=True)):
        our_edges, their_edges = _edges(ours), _edges(theirs)
        children, n = children_of(ours.tokens), len(theirs.tokens)
        for mention in ours.mentions:
            phrase = noun_phrase(mention.head, ours.tokens, children)
            start = min(np.searchsorted(their_edges, our_edges[phrase.start], "right") - 1, n - 1)
            end = np.clip(np.searchsorted(their_edges, our_edges[phrase.stop]), start + 1, n)
            spans.append(_span(index, theirs, int(start), int(end)))
    return spans


def match(found: Sequence[Span], gold: Sequence[Span], exact: bool = False) -> dict[int, int]:
    """One to one, by head as in the CorefUD shared tasks; of several, the closest spans first."""
    with_head = defaultdict(list)
    for index, span in enumerate(gold):
        with_head[span.sentence, span.head].append(index)
    pairs = sorted(
        (abs(span.start - gold[theirs].start) + abs(span.end - gold[theirs].end), ours, theirs)
        for ours, span in enumerate(found)
        for theirs in with_head[span.sentence, span.head]
    )
    matched, taken = {}, set()
    for difference, ours, theirs in pairs:
        if ours not in matched and theirs not in taken and not (exact and difference):
            matched[ours] = theirs
            taken.add(theirs)
    return matched


def _span(index: int, sentence: Sentence, start: int, end: int) -> Span:
    def height(token: int) -> tuple[bool, int]:
        is_minor = sentence.tokens[token].pos in ("PUNCT", "ADP", "PART")
        return is_minor, len(list(ancestry(token, sentence.tokens)))

    return Span(index, start, end, min(range(start, end), key=height))


def _edges(sentence: Sentence) -> np.ndarray:
    return np.cumsum([0, *(len(normalise(t.text).replace(" ", "")) for t in sentence.tokens)])
