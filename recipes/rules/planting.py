"""Plants one fault in a document's source. It shares no code with the rules that look for them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeVar

import numpy as np

from recipes.rewording import garbled, swapped_name
from recipes.rules.documents import Source, count_words
from recipes.rules.rewording import CONNECTIVE, denied, reversed_connective, reworded

T = TypeVar("T")
_TRIES = 6
_PRONOUNS = ("he him his", "she her", "they them their", "it its", "this", "these")
_DEFINITE = re.compile(r"(?:\w+,? ){0,4}?((?:[Tt]he|[Tt]his|[Tt]hese) ([a-z]{4,}))\b")
_NAME = re.compile(r"([A-Z][a-z]{2,}) [a-z]")


@dataclass(frozen=True)
class Planted:
    source: Source
    sentences: list[str]
    """Those that the source should now be read as."""
    at: range
    """The sentences at fault."""
    words: str = ""
    """The words at fault, where it is only a few."""
    kind: str = ""


class Planter:
    def __init__(self, source: Source, others: Sequence[Source], rng: np.random.Generator) -> None:
        self.source, self.rng = source, rng
        self.others = [other for other in others if other.id != source.id]
        self.document = source.document
        self.texts = self.document.texts
        self.spans = [sentence.extent for sentence in self.document.sentences]
        runs = groupby(range(len(self.texts)), key=lambda i: self.document.sentences[i].block)
        self.paragraphs = [range(own[0], own[-1] + 1) for own in (list(run) for _, run in runs)]
        self.paragraph_of = [paragraph for paragraph in self.paragraphs for _ in paragraph]
        self.prose = [i for i, text in enumerate(self.texts) if self._is_prose(i)]

    def plant(self, kind: str) -> Planted | None:
        """None if the document has no place for such a fault."""
        for _ in range(_TRIES):
            planted = next(KINDS[kind](self), None)
            if planted and planted.source.document.texts == planted.sentences != self.texts:
                return replace(planted, kind=kind)
        return None

    def moved_sentence(self, least: int = 2, most: int = 1000) -> Iterator[Planted]:
        for index in self._shuffled(self.prose):
            stretch = self.document.move_range(index)
            spots = [
                (neighbour, side)
                for neighbour in stretch
                for side in ((0, 1) if neighbour == self.paragraph_of[neighbour][0] else (1,))
                if least <= abs(neighbour + side - index - 0.5) - 0.5 <= most
            ]
            if spots and len(self.paragraph_of[index]) > 1:
                yield self._moved(range(index, index + 1), *self._pick(spots), " ")

    def moved_paragraph(self) -> Iterator[Planted]:
        for own in self._shuffled(self.paragraphs):
            stretch = self.document.move_range(own[0])
            inside = [p for p in self.paragraphs if p[0] in stretch and p[-1] in stretch]
            spots = [(p[0], 0) for p in inside if p[0] < own[0]]
            spots += [(p[-1], 1) for p in inside if p[0] > own[0]]
            if len(inside) > 2 and own in inside and not self.document.block_of(own[0]).depth:
                yield self._moved(own, *self._pick(spots), "\n\n")

    def intruder(self) -> Iterator[Planted]:
        """From the same corpus half of the time, and from any other the rest."""
        other = Planter(self._other(), (), self.rng)
        sentences = [other.texts[i] for i in other.prose if count_words(other.texts[i]) >= 6]
        if sentences and self.prose:
            yield self._inserted(self._pick(self.prose), self._pick(sentences))

    def repeated(self) -> Iterator[Planted]:
        yield from self._said_again(lambda text: text, 20)

    def reworded(self) -> Iterator[Planted]:
        yield from self._said_again(lambda text: reworded(text, self.rng), 20)

    def denied(self) -> Iterator[Planted]:
        yield from self._said_again(lambda text: denied(text, self.rng), 6)

    def no_antecedent(self) -> Iterator[Planted]:
        """The sentence goes that the next one's pronoun, "the X" or name leans on."""
        for index in self._shuffled([i for i in self.prose if i and i - 1 in self.prose]):
            if index in self.document.move_range(index - 1) and (words := self._leaning(index)):
                start, end = self.spans[index - 1][0], self.spans[index][0]
                if len(self.paragraph_of[index - 1]) > 1 and index == self.paragraph_of[index][0]:
                    start, end = self.spans[index - 2][1], self.spans[index - 1][1]
                sentences = self.texts[: index - 1] + self.texts[index:]
                yield Planted(
                    self._edited((start, end, "")), sentences, range(index - 1, index), words
                )

    def new_name(self) -> Iterator[Planted]:
        for planted in self._changed(
            lambda i: swapped_name(self.texts[i], self.texts[:i], self.rng)
        ):
            old, new = (
                set(re.findall(r"\w+", t[planted.at[0]])) for t in (self.texts, planted.sentences)
            )
            yield replace(planted, words=min(new - old, default=""))

    def wrong_connective(self) -> Iterator[Planted]:
        yield from self._changed(
            lambda i: (
                reversed_connective(self.texts[i], self.rng)
                if i and CONNECTIVE.match(self.texts[i]) and i in self.document.move_range(i - 1)
                else None
            )
        )

    def garbled(self) -> Iterator[Planted]:
        yield from self._changed(lambda i: garbled(self.texts[i], self.texts[:i], self.rng))

    def cut_off(self) -> Iterator[Planted]:
        """The document ends within a sentence, as when a generator runs out of tokens."""
        for index in self._shuffled([i for i in self.prose if i > 2]):
            if len(words := self.texts[index].split()) > 6:
                text = " ".join(words[: self.rng.integers(4, len(words) - 1)])
                edit = (self.spans[index][0], len(self.source.text), text)
                yield Planted(
                    self._edited(edit), [*self.texts[:index], text], range(index, index + 1)
                )

    def spliced(self) -> Iterator[Planted]:
        """From one sentence on, the document goes on as another."""
        other = Planter(self._other(), (), self.rng)
        starts = [i for i in other.prose if all(i + step in other.prose for step in (1, 2))]
        if starts and (places := [i for i in self.prose if i > 1]):
            index, start = self._pick(places), self._pick(starts)
            stop = min(start + 6, other.document.move_range(start).stop)
            joint = "\n\n" if index == self.paragraph_of[index][-1] else " "
            ending = other.source.text[other.spans[start][0] : other.spans[stop - 1][1]]
            edit = (self.spans[index][1], len(self.source.text), joint + ending)
            sentences = self.texts[: index + 1] + other.texts[start:stop]
            if stop - start > 2:
                yield Planted(self._edited(edit), sentences, range(index + 1, index + 2))

    def _leaning(self, index: int) -> str:
        text, before = self.texts[index], self.texts[index - 1].lower()
        earlier = self.source.text[: self.spans[index - 1][0]].lower()
        first, second, *_ = [*re.findall(r"[\w']+", text), "", ""]
        for kind in map(str.split, _PRONOUNS):
            is_alone = first not in ("This", "These") or re.fullmatch(
                r"is|was|are|were|\w+[^s]s", second
            )
            is_dummy = first == "It" and re.search(r"^It (is|was|seems)\b.* (that|to) ", text)
            if first.lower() in kind and is_alone and not is_dummy:
                return "" if set(kind) & set(re.findall(r"\w+", before)[:3]) else first
        for pattern in (_DEFINITE, _NAME):
            if found := pattern.match(text):
                noun = found[found.lastindex if pattern is _NAME else 2]
                is_there = noun in self.texts[index - 1][1:] if pattern is _NAME else noun in before
                if is_there and noun.lower()[:-1] not in earlier:
                    return found[1]
        return ""

    def _said_again(self, change: Callable[[str], str | None], reach: int) -> Iterator[Planted]:
        for index in self._shuffled(self.prose):
            places = [i for i in self.prose if index <= i < index + reach]
            if len(self.texts[index].split()) >= 6 and (again := change(self.texts[index])):
                yield self._inserted(self._pick(places), again)

    def _changed(self, change: Callable[[int], str | None]) -> Iterator[Planted]:
        for index in self._shuffled(self.prose):
            if text := change(index):
                sentences = [*self.texts[:index], text, *self.texts[index + 1 :]]
                yield Planted(
                    self._edited((*self.spans[index], text)), sentences, range(index, index + 1)
                )

    def _inserted(self, after: int, text: str) -> Planted:
        end = self.spans[after][1]
        sentences = [*self.texts[: after + 1], text, *self.texts[after + 1 :]]
        return Planted(self._edited((end, end, f" {text}")), sentences, range(after + 1, after + 2))

    def _moved(self, own: range, neighbour: int, side: int, joint: str) -> Planted:
        start, end = self.spans[own[0]][0], self.spans[own[-1]][1]
        text, at, place = self.source.text[start:end], self.spans[neighbour][side], neighbour + side
        holder = self.document.move_range(own[0]) if joint != " " else self.paragraph_of[own[0]]
        cut = (
            (self.spans[own[0] - 1][1], end)
            if own[0] > holder[0]
            else (start, self.spans[own.stop][0])
        )
        rest = self.texts[: own[0]] + self.texts[own.stop :]
        to = place - len(own) * (place > own[0])
        return Planted(
            self._edited((*cut, ""), (at, at, joint + text if side else text + joint)),
            rest[:to] + self.texts[own[0] : own.stop] + rest[to:],
            range(to, to + len(own)),
        )

    def _edited(self, *edits: tuple[int, int, str]) -> Source:
        text = self.source.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return replace(self.source, text=text)

    def _is_prose(self, index: int) -> bool:
        has_stop = re.search(r"[.!?。！？।؟] ?[\"”’)»」]*$", self.texts[index])
        return bool(has_stop) and not self.document.block_of(index).depth

    def _other(self) -> Source:
        alike = [other for other in self.others if other.file == self.source.file]
        return self._pick(alike if alike and self.rng.random() < 0.5 else self.others)

    def _pick(self, options: Sequence[T]) -> T:
        return options[self.rng.integers(len(options))]

    def _shuffled(self, options: Sequence[T]) -> list[T]:
        return [options[index] for index in self.rng.permutation(len(options))]


KINDS: dict[str, Callable[[Planter], Iterator[Planted]]] = {
    "moved sentence": Planter.moved_sentence,
    "swapped neighbours": lambda planter: planter.moved_sentence(1, 1),
    "moved paragraph": Planter.moved_paragraph,
    "intruder": Planter.intruder,
    "repeated": Planter.repeated,
    "reworded": Planter.reworded,
    "no antecedent": Planter.no_antecedent,
    "new name": Planter.new_name,
    "wrong connective": Planter.wrong_connective,
    "spliced": Planter.spliced,
    "garbled": Planter.garbled,
    "cut off": Planter.cut_off,
    "denied": Planter.denied,
}
RULE_OF = {
    "moved sentence": "misplaced-sentence",
    "swapped neighbours": "misplaced-sentence",
    "moved paragraph": "misplaced-paragraph",
    "intruder": "off-topic",
    "repeated": "repetition",
    "reworded": "repetition",
    "no antecedent": "unclear-reference",
    "new name": "unclear-reference",
    "wrong connective": "wrong-connective",
    "spliced": "abrupt-shift",
    "garbled": "garbled",
    "cut off": "cut-off",
    "denied": "contradiction",
}
