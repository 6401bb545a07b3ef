"""Finds the places of blocks whose parser kept none, by matching their words with the source's."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from segue.core.blocks import Block, Kind, Span
from segue.progress import steps
from segue.reading.documents.offsets import Text

_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"[^\W_]+|\S")
_AS_TYPED = str.maketrans("\u201c\u201d\u2018\u2019\u2013\u2014\u2026", "\"\"''--.")
_REACH = 200
"""How much markup may part a stop or a quotation mark from its word."""
_MOST_COMPARED = 20_000


def aligned(blocks: Sequence[Block], source: str, offset: int = 0) -> list[Block]:
    """`offset` is that of `source` in the whole file. What is left out gets no extent."""
    found = [word.span() for word in steps(_WORD.finditer(source))]
    texts = ["" if block.kind == Kind.OMITTED else block.text for block in blocks]
    shown = [word for text in steps(texts) for word in _WORD.findall(text)]
    matches = dict(_matches(shown, _WORD.findall(source)))
    typed, placed, cursor, count = source.translate(_AS_TYPED), [], 0, 0
    own_spans = []
    for text in steps(texts):
        tokens, spans = list(_TOKEN.finditer(text)), list[Span | None]()
        for token in tokens:
            is_word = token[0][0].isalnum()
            spans.append(found[matches[count]] if is_word and count in matches else None)
            count += is_word
        own_spans.append((tokens, spans))
    limits = [len(source)]
    for _, spans in reversed(own_spans):
        limits.append(next((span[0] for span in spans if span), limits[-1]))
    for block, (tokens, spans), limit in steps(zip(blocks, own_spans, limits[-2::-1], strict=True)):
        places = _filled(tokens, spans, typed, cursor, limit)
        start, cursor = (places[0][0], places[-1][1]) if places else (cursor, cursor)
        block = replace(block, start=offset + start, end=offset + cursor, runs=())
        if block.is_prose and places:
            built = Text()
            for at, (token, (first, stop)) in enumerate(zip(tokens, places, strict=True)):
                gap = block.text[built.size : token.start()]
                built.add(gap, offset + (places[at - 1][1] if at else first), offset + first)
                built.add(token[0], offset + first, offset + stop)
            is_exact = _is_exact(block, source, start, cursor)
            block = replace(block, text=str(built), runs=built.runs, fixable=is_exact)
        placed.append(block)
    return placed


def _matches(shown: list[str], source: list[str]) -> Iterator[Span]:
    """Pairs of indices, as in a patience diff: phrases that occur once in both come first."""
    here, there = _unique_phrases(shown), _unique_phrases(source)
    anchors = _longest_rising([(at, there[key]) for key, at in steps(here.items()) if key in there])
    for (a, b), (next_a, next_b) in steps(
        pairwise([(-1, -1), *anchors, (len(shown), len(source))])
    ):
        yield from [(a, b)] if a >= 0 else []
        a, b = a + 1, b + 1
        while a < next_a and b < next_b:  # in pieces, since the time grows with the square
            own, other = (
                shown[a : min(next_a, a + _MOST_COMPARED)],
                source[b : min(next_b, b + 4 * _MOST_COMPARED)],
            )
            pairs = [
                (a + run.a + at, b + run.b + at)
                for run in LCSseq.editops(own, other).as_matching_blocks()
                for at in range(run.size)
            ]
            yield from pairs
            a, b = a + len(own), pairs[-1][1] + 1 if pairs else b


def _unique_phrases(words: list[str]) -> dict[tuple[str, ...], int]:
    places: dict[tuple[str, ...], int] = {}
    for at, phrase in enumerate(steps(zip(words, words[1:], words[2:], strict=False))):
        places[phrase] = -1 if phrase in places else at
    return {phrase: at for phrase, at in steps(places.items()) if at >= 0}


def _longest_rising(pairs: list[Span]) -> list[Span]:
    """The most pairs whose second numbers rise, as their first ones do."""
    tops: list[int] = []
    lengths = []
    for _, place in steps(pairs):
        lengths.append(length := bisect_left(tops, place))
        tops[length : length + 1] = [place]
    kept: list[Span] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        kept += [pair] * (length == len(tops) - 1 - len(kept))
    return kept[::-1]


def _filled(
    tokens: list[re.Match[str]], spans: list[Span | None], source: str, cursor: int, limit: int
) -> list[Span]:
    """A sign, or a word with no match, is looked for beside the word that it touches."""
    places: list[Span] = []
    for stop in [*(at for at, span in enumerate(spans) if span), len(tokens)]:
        first, word = len(places), spans[stop] if stop < len(tokens) else None
        end, turn = word[0] if word else limit, stop
        while (
            word and turn > first and (not first or tokens[turn - 1].end() == tokens[turn].start())
        ):
            turn -= 1
        leading: list[Span] = []
        for token in reversed(tokens[turn:stop]):
            stem = token[0][:3].translate(_AS_TYPED)  # markup may part a word, as in `[[Bird]]s`
            at = source.rfind(stem, max(cursor, end - _REACH), end)
            is_found = at >= 0 and "\n" not in source[at:end]
            leading.append((at, min(at + len(token[0]), end)) if is_found else (end, end))
            end = leading[-1][0]
        for token in tokens[first:turn]:
            at = source.find(token[0].translate(_AS_TYPED), cursor, min(end, cursor + _REACH))
            places.append((at, at + len(token[0])) if at >= 0 else (cursor, cursor))
            cursor = places[-1][1]
        places += [*reversed(leading), word] if word else []
        cursor = word[1] if word else cursor
    return places


def _is_exact(block: Block, source: str, start: int, end: int) -> bool:
    """A paragraph of the body, on lines of its own, that is typed as it is shown."""
    above = re.search(
        r"(\A\ufeff?|\n[ \t\r]*\n|^[=*]+ .*\n)\Z", source[max(start - _REACH, 0) : start], re.M
    )
    is_apart = bool(above) and not source[end : end + _REACH].partition("\n")[0].strip()
    typed, shown = (text.translate(_AS_TYPED).split() for text in (source[start:end], block.text))
    return block.kind == Kind.PARAGRAPH and not block.box and is_apart and typed == shown
