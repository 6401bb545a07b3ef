"""A text as the rules see it: its structure, its words, and the evidence of its assessment."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from enum import IntEnum
from itertools import islice, pairwise, starmap
from typing import Any, TypeVar

import numpy as np

from segue.annotation.normalise import normalise
from segue.consistency.statements import Statements
from segue.consistency.units import Unit
from segue.core.arrays import Floats, Ints
from segue.core.assessment import Assessment
from segue.core.blocks import Kind
from segue.core.evidence import Passage
from segue.core.findings import Span
from segue.core.lazy import cached_property
from segue.diagnosis.editing import Editor
from segue.diagnosis.words import content_of, words_of
from segue.languages import language_of
from segue.reading.record import Record
from segue.signals.cues import Cues, read_cues
from segue.signals.meanings import meanings

T = TypeVar("T")
_QUOTED_WORDS = 7
_STORY_SENTENCE, _STORY_SPEECH = 12, 0.05  # words; the share of sentences
_LEAD_IN = 2  # sentences
_HEAD_SHOWN, _TAIL_SHOWN = 30, 15  # words


class Gap(IntEnum):
    """What stands between two sentences, from the least to the most."""

    SPACE = 0
    PARAGRAPH = 1
    BLOCK = 2
    """A list, a quotation, a box, code, a table or a figure begins or ends."""
    HEADING = 3
    EDGE = 4
    """The text's start or end."""


class Draft:
    def __init__(self, assessment: Assessment, record: Record) -> None:
        self.document = assessment.document
        self.language = language_of(self.document.language)
        self.evidence = assessment.for_rules()
        self.pair_evidence, self.context = self.evidence.pairs, self.evidence.context
        self.editor = Editor(self.document, record)
        self.texts = [normalise(text) for text in self.document.texts]
        self.n = len(self.texts)
        self._shared: dict[object, Any] = {}
        self.focus: Container[int] = range(self.n)
        """The sentences that the costly rules look at."""

    @cached_property
    def statements(self) -> Statements:
        return Statements(self.document, self.editor.source)

    def once(self, work: "Callable[[Draft], T]") -> T:
        """For work that two rules share."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]

    @cached_property
    def units(self) -> list[Unit]:
        """Each sentence's."""
        return [unit for unit in self.statements.units if unit.block.is_prose]

    @cached_property
    def weighted_words(self) -> list[dict[str, float]]:
        """Each sentence's stems, by how much they tell."""
        weights = self.statements.weights
        return [{key: weights[key] for key in unit.content} for unit in self.units]

    @cached_property
    def vectors(self) -> Floats:
        return meanings(self.texts)

    @cached_property
    def gaps(self) -> Ints:
        """The gap before each sentence, and the one after the last."""
        return np.array([Gap.EDGE, *map(self._gap_before, range(1, self.n)), Gap.EDGE])

    @cached_property
    def paragraphs(self) -> list[range]:
        """For each sentence, the sentences of its paragraph or list item."""
        return _runs(np.flatnonzero(self.gaps).tolist())

    @cached_property
    def sections(self) -> list[range]:
        return _runs(np.flatnonzero(self.gaps >= Gap.HEADING).tolist())

    @cached_property
    def stretches(self) -> list[range]:
        """For each sentence, those that it may change places with."""
        return [stretch for stretch in self.document.stretches() for _ in stretch]

    @cached_property
    def in_list(self) -> Ints:
        return np.array([self.document.block_of(i).depth > 0 for i in range(self.n)])

    @cached_property
    def quoted(self) -> Ints:
        """Whether a sentence holds someone else's words, or lies within them."""
        flags, is_open = [], False
        for index, text in enumerate(self.texts):
            is_open &= not self.gaps[index]
            is_speech = text.startswith(('"', "'")) or text.endswith(('"', "'")) or ',"' in text
            flags.append(is_open or is_speech or self.document.block_of(index).kind == Kind.QUOTE)
            is_open ^= bool(text.count('"') % 2)
        return np.array(flags)

    @cached_property
    def is_story(self) -> bool:
        """Short sentences, and speech. There time passes, and people come and go, unannounced."""
        is_brisk = np.mean(list(map(len, self.words))) < _STORY_SENTENCE
        return bool(is_brisk and self.quoted.mean() > _STORY_SPEECH)

    @cached_property
    def words(self) -> list[list[str]]:
        return list(map(words_of, self.texts))

    @cached_property
    def content(self) -> list[frozenset[str]]:
        return [content_of(words, self.language) for words in self.words]

    @cached_property
    def code(self) -> list[list[str]]:
        """Each sentence's inline code and formulas."""
        starts = [sentence.start for sentence in self.document.sentences]
        found: list[list[str]] = [[] for _ in starts]
        for block in (block for block in self.document.blocks if block.is_prose):
            for first, stop in block.verbatim:
                at = bisect_right(starts, block.source_of(stop - 1)[0]) - 1
                found[max(at, 0)].append(normalise(block.text[first:stop]))
        return found

    @cached_property
    def cues(self) -> list[Cues]:
        return [read_cues(sentence, self.language) for sentence in self.document.sentences]

    @cached_property
    def mentions(self) -> dict[str, list[int]]:
        """For each thing that can be referred to, the sentences that mention it."""
        found = defaultdict(list)
        for index, own in enumerate(self.cues):
            for key in own.offers:
                found[key].append(index)
        return found

    @cached_property
    def forms(self) -> dict[str, Floats]:
        """What each sentence is like, whatever stands around it."""
        needs = [Counter(need.kind for need in own.needs) for own in self.cues]
        ends = [text.rstrip("\"')")[-1:] for text in self.texts]
        forms = {
            "length": np.log1p(list(map(len, self.words))),
            "quoted": self.quoted,
            "in list": self.in_list,
            "colon": [end == ":" for end in ends],
            "question": [end in ("?", "؟") for end in ends],
            "no stop": [end not in ".!?:。।؟" for end in ends],
            "connective": [bool(own.connective) for own in self.cues],
            "pronoun": [own["pronoun"] > 0 for own in needs],
            "demonstrative": [own["demonstrative"] > 0 for own in needs],
        }
        return {name: np.array(values, float) for name, values in forms.items()}

    @cached_property
    def content_uses(self) -> Counter[str]:
        """For each content word, how many sentences, headings and other blocks hold it."""
        others = (words_of(block.text) for block in self.document.blocks if not block.is_prose)
        bags = [*self.content, *(content_of(words, self.language) for words in others)]
        return Counter(word for bag in bags for word in bag)

    def log_probabilities(self, passages: Sequence[Passage]) -> Floats:
        assert self.context
        return self.context.log_probabilities(passages)

    def lead_in(self, place: int, without: Container[int] = ()) -> Passage:
        """The little that the language model is shown of what stands before sentence `place`."""
        start = self.sections[place].start
        near = range(place - 1, start - 1, -1)
        before = [*islice((index for index in near if index not in without), _LEAD_IN)][::-1]
        blocks = self.document.blocks_before(start) if len(before) < _LEAD_IN else ()
        headings = [f"{normalise(block.text)}:" for block in blocks if block.kind == Kind.HEADING]
        return (*headings[-1:], *map(self.shown, before))

    def shown(self, sentence: int) -> str:
        """A long sentence loses its middle."""
        words = self.texts[sentence].split()
        return " ".join(words[:_HEAD_SHOWN] + words[_HEAD_SHOWN:][-_TAIL_SHOWN:])

    def span(self, start: int, stop: int | None = None) -> Span:
        sentences = self.document.sentences
        return Span(sentences[start].start, sentences[start if stop is None else stop - 1].end)

    def span_of_words(self, sentence: int, words: str) -> Span:
        """Where the words first stand in a sentence; or all of it, if markup runs through them."""
        whole = self.span(sentence)
        pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)")
        found = pattern.search(self.editor.source, *whole)
        return Span(*found.span()) if found else whole

    def quote(self, sentence: int) -> str:
        words = self.document.sentences[sentence].text.split()
        shown = " ".join(words[:_QUOTED_WORDS])[:80].strip('"“”')
        return f'"{shown}"' if len(words) <= _QUOTED_WORDS else f'"{shown.rstrip(",;:")}..."'

    def _gap_before(self, index: int) -> Gap:
        document = self.document
        before, own = document.sentences[index - 1 : index + 1]
        between = {block.kind for block in document.blocks_before(index)}
        if between & {Kind.HEADING, Kind.RULE}:
            return Gap.HEADING
        if (before.block, before.paragraph) == (own.block, own.paragraph):
            return Gap.SPACE
        return Gap.BLOCK if document.starts_stretch(index) else Gap.PARAGRAPH


def _runs(edges: list[int]) -> list[range]:
    return [run for run in starmap(range, pairwise(edges)) for _ in run]
