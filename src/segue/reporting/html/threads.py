"""The map of a text: the entity grid's main columns as threads that run down the paragraphs."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from segue.core.blocks import Span
from segue.core.document import Document, Mention, Role, Sentence
from segue.languages import language_of
from segue.progress import steps

MOST_THREADS, MOST_ROWS = 8, 60
_FEWEST_PARAGRAPHS = 3
_NO_SUBJECTS = frozenset({"DATE", "TIME", "CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY"})


class Thread(NamedTuple):
    name: str
    mentions: list[tuple[int, Span]]
    """Each one's sentence, and its place in that sentence's text."""


class Cell(NamedTuple):
    sentences: list[int]
    """That of each mention in the row."""
    above: str
    below: str
    """The thread on either side: "held" between two rows that mention it, "dropped", or none."""


class MapRow(NamedTuple):
    sentences: range
    cells: list[Cell]


def threads_of(document: Document) -> list[Thread]:
    """The subjects that weigh most by their roles and their spread, in order of appearance."""
    if not any(sentence.tokens for sentence in document.sentences):
        return []
    language = language_of(document.language)
    vague = language.function_words | language.cue_words.always_known | language.cue_words.days
    mentions: defaultdict[str, list[tuple[int, Span]]] = defaultdict(list)
    names: defaultdict[str, Counter[str]] = defaultdict(Counter)
    weights: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for index, sentence in enumerate(steps(document.sentences)):
        spans = list(_token_spans(sentence))
        for mention in sentence.mentions:
            entity = _entity(sentence, mention)
            if not entity or entity in vague:
                continue
            span = spans[_name_start(sentence, mention)][0], spans[mention.head][1]
            mentions[entity].append((index, span))
            role = Role.OTHER if mention.is_modifier else mention.role
            weights[entity][index] = max(weights[entity].get(index, 0), role)
            if not mention.is_modifier:
                words, token = sentence.text[slice(*span)], sentence.tokens[mention.head]
                is_capital_by_place = not mention.head and token.lemma.islower()
                names[entity][words.lower() if is_capital_by_place else words] += 1
    recurring = [entity for entity in mentions if len(weights[entity]) > 1 and names[entity]]

    def weight(entity: str) -> int:
        paragraphs = {document.sentences[index].paragraph for index in weights[entity]}
        return sum(weights[entity].values()) + Role.SUBJECT * len(paragraphs)

    main = sorted(recurring, key=weight, reverse=True)[:MOST_THREADS]
    return [Thread(names[e].most_common(1)[0][0], mentions[e]) for e in recurring if e in main]


def map_rows(threads: Sequence[Thread], paragraphs: Sequence[Sequence[int]]) -> list[MapRow]:
    """A row is a paragraph. In a short text it is a sentence, and in a long one several."""
    n = paragraphs[-1][-1] + 1
    starts = [own[0] for own in paragraphs] if len(paragraphs) >= _FEWEST_PARAGRAPHS else range(n)
    starts = starts[:: math.ceil(len(starts) / MOST_ROWS)]
    rows = [MapRow(range(*ends), []) for ends in zip(starts, [*starts[1:], n], strict=True)]
    for thread in threads:
        held = defaultdict(list)
        for sentence, _ in thread.mentions:
            held[bisect_right(starts, sentence) - 1].append(sentence)
        lines = {
            row: "held" if row in held and row + 1 in held else "dropped"
            for row in range(min(held), max(held))
        }
        for at, row in enumerate(rows):
            row.cells.append(Cell(held.get(at, []), lines.get(at - 1, ""), lines.get(at, "")))
    return rows


def _entity(sentence: Sentence, mention: Mention) -> str | None:
    """A pronoun has none: the resolver errs too often for its links to be shown as facts."""
    token = sentence.tokens[mention.head]
    is_in_name = mention.is_modifier and token.pos == sentence.tokens[token.head].pos == "PROPN"
    return None if is_in_name or token.entity_type in _NO_SUBJECTS else mention.entity


def _name_start(sentence: Sentence, mention: Mention) -> int:
    """That of "Ana Reyes", whose head is "Reyes"."""
    start, tokens = mention.head, sentence.tokens
    while start > mention.start and tokens[start].pos == tokens[start - 1].pos == "PROPN":
        start -= 1
    return start


def _token_spans(sentence: Sentence) -> Iterator[Span]:
    """A token that the parser saw in another spelling gets an empty span."""
    at = 0
    for token in sentence.tokens:
        start = sentence.text.find(token.text, at, at + len(token.text) + 20)
        yield (start, at := start + len(token.text)) if start >= 0 else (at, at)
