"""Chains -> entities. A chain is one entity, and nouns outside any chain still match by string."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from segue.annotation.coreference.candidates import MentionStream
from segue.annotation.coreference.resolver import Antecedents, Resolver, first_mentions
from segue.annotation.mentions import ancestry
from segue.core.arrays import Ints
from segue.core.document import Document, Mention, Sentence
from segue.core.errors import SetupError


class Entities:
    """Which mentions of a document are one entity, in any order of its sentences."""

    def __init__(self, document: Document, resolver: Resolver | None) -> None:
        if resolver is None:
            raise SetupError(
                "there is no coreference resolver for this language; use --coreference none, "
                "or oracle with chains of your own"
            )
        self.document, self._antecedents = document, Antecedents(resolver, document)
        strings = [m.entity for sentence in document.sentences for m in sentence.mentions]
        ids: dict[str | None, int] = {None: -1}
        self._by_string = np.array(
            [ids.setdefault(string, len(strings) + i) for i, string in enumerate(strings)], np.int64
        )

    def labels(self, orders: Ints) -> tuple[MentionStream, Ints]:
        """For each step of the reading, its entity within its order; -1 for a lone pronoun."""
        reading, links = self._antecedents.link(orders)
        first = first_mentions(links)
        is_chained = np.bincount(first, minlength=len(first))[first] > 1
        return reading, np.where(
            is_chained, reading.mention[first], self._by_string[reading.mention]
        )

    def as_written(self) -> Document:
        _, labels = self.labels(np.arange(len(self.document))[None])
        return _relabelled(self.document, [None if i < 0 else i for i in labels.tolist()])


def with_chains(document: Document, resolver: Resolver | None) -> Document:
    """`Mention.entity` rewritten for the written order: by the input's chains, or the resolver."""
    if not any(sentence.chains for sentence in document.sentences):
        return Entities(document, resolver).as_written()
    labels: list[Hashable] = []
    for sentence in document.sentences:
        chain_at = _chains_by_head(sentence)
        labels += [chain_at.get(mention.head, mention.entity) for mention in sentence.mentions]
    return _relabelled(document, labels)


def _chains_by_head(sentence: Sentence) -> dict[int, Hashable]:
    """A span stands for its highest word. "Ann" and "Ann and Bob" share one: the narrower wins."""
    chain_at: dict[int, Hashable] = {}
    depths = [len(list(ancestry(i, sentence.tokens))) for i in range(len(sentence.tokens))]
    for start, end, chain in sorted(sentence.chains, key=lambda span: span.end - span.start):
        words = [i for i in range(start, end) if sentence.tokens[i].pos != "PUNCT"]
        chain_at.setdefault(min(words, key=depths.__getitem__, default=start), ("chain", chain))
    return chain_at


def _relabelled(document: Document, labels: Sequence[Hashable]) -> Document:
    """An entity is named after its first noun, with #2 and so on where that name is taken."""
    mentions = [(sentence, m) for sentence in document.sentences for m in sentence.mentions]
    words: dict[Hashable, str] = {}
    for (sentence, mention), label in sorted(
        zip(mentions, labels, strict=True),
        key=lambda item: (item[0][1].entity is None, item[0][1].is_modifier),
    ):
        words.setdefault(label, mention.entity or sentence.tokens[mention.head].text.casefold())
    words.pop(None, None)
    names, taken = {}, Counter[str]()
    for label, word in words.items():
        taken[word] += 1
        names[label] = word if taken[word] == 1 else f"{word}#{taken[word]}"
    entities = map(names.get, labels)
    sentences = (
        replace(s, mentions=tuple(_renamed(m, next(entities)) for m in s.mentions))
        for s in document.sentences
    )
    return replace(document, sentences=tuple(sentences))


def _renamed(mention: Mention, entity: str | None) -> Mention:
    return mention if entity == mention.entity else replace(mention, entity=entity)
