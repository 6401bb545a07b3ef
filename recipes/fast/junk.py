"""The junk that corpora hold, made from real prose. A method gives a text's sentences or lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import cycle, islice, pairwise

from numpy.random import Generator

from recipes.fast.texts import Corpus, Text, some_length
from segue.core.lazy import cached_property
from segue.languages import ENGLISH

_WORD = re.compile(r"[^\W\d_][\w\u064b-\u0670\u0900-\u0963\u200c'’-]*")
_STOPS = ".!?。！？؟।"
_IN_LINES = ("teasers", "headlines", "menu", "page")
_FEWEST_WORKS = 30
_BABBLE_TEXTS = 600


class JunkMaker:
    def __init__(self, corpus: Corpus, rng: Generator) -> None:
        self.corpus, self.rng = corpus, rng
        self._varied = {
            id(own) for own in corpus.files.values() if len({t.work for t in own}) >= _FEWEST_WORKS
        }

    def make(self, kind: str) -> str:
        """A text of the kind that the method of this name makes."""
        joints = ["\n", "\n\n"] if kind in _IN_LINES else [" "]
        return joints[self.rng.integers(len(joints))].join(getattr(self, kind)())

    def stitched(
        self,
        pieces: int | None = None,
        sizes: Sequence[int] | None = None,
        openings: bool | None = None,
        file: list[Text] | None = None,
    ) -> list[str]:
        """Pieces of different works, all from `file` if one is given."""
        rng = self.rng
        pieces = pieces or some_length(rng, 20 if rng.random() < 0.9 else 200)
        sizes = sizes or [(1, 2, 3), (1, 2, 3), (1,), (2,), (3,)][rng.integers(5)]
        openings = rng.random() < 0.4 if openings is None else openings
        chosen: dict[str, list[str]] = {}
        for _ in range(5 * pieces):
            text, size = self.corpus.text(rng, file), sizes[rng.integers(len(sizes))]
            if len(chosen) == pieces:
                break
            if text.opens or not openings:
                start = 0 if openings else rng.integers(max(len(text.sentences) - size, 0) + 1)
                chosen[text.work] = text.sentences[start : start + size]
        return [sentence for piece in chosen.values() for sentence in piece]

    def stitched_alike(self, pieces: int | None = None) -> list[str]:
        """All the pieces are of one genre, as on a site's front page."""
        while id(file := self.corpus.file(self.rng)) not in self._varied:
            pass
        return self.stitched(pieces, file=file)

    def teasers(self) -> list[str]:
        """Each is a headline and a text's first words."""
        lines = []
        for opening in self.stitched(some_length(self.rng, 20, 4), (1,), openings=True):
            lines += [self._headline(opening), " ".join(opening.split()[:18]).rstrip(".") + "..."]
        return lines

    def headlines(self) -> list[str]:
        openings = self.stitched(some_length(self.rng, 30, 5), (1,), openings=True)
        return self._run_together(list(map(self._headline, openings)))

    def menu(self) -> list[str]:
        """Labels of one to three words."""
        labels = []
        for sentence in self.stitched(some_length(self.rng, 60, 12), (1,)):
            words = _content_words(sentence) or ["More"]
            start = self.rng.integers(len(words))
            labels.append(" ".join(words[start : start + self.rng.choice([1, 1, 2, 3])]).title())
        return self._run_together(labels)

    def page(self) -> list[str]:
        """What is left of a web page without its article."""
        parts = (self.menu, self.menu, self.headlines, lambda: self.stitched(2, (1,)))
        return [line for at in self.rng.integers(len(parts), size=4) for line in parts[at]()]

    def stuffed(self) -> list[str]:
        """A few keywords are forced into every sentence."""
        rng, passage = self.rng, self._passage()
        words = _content_words(" ".join(self.corpus.passage(rng))) or ["cheap"]
        phrases = [" ".join(words[at : at + 3]) for at in rng.integers(len(words), size=3)]

        def stuff(own: list[str]) -> list[str]:
            for _ in range(1 + len(own) // 8):
                own.insert(rng.integers(len(own) + 1), phrases[rng.integers(len(phrases))])
            return own

        return [_rewritten(sentence, stuff) for sentence in passage]

    def shuffled(self) -> list[str]:
        """Words are shuffled within sentences. Half of the texts keep their capitals and stops."""
        keeps_looks = self.rng.random() >= 0.5
        return [self.shuffled_words(sentence, keeps_looks) for sentence in self._passage()]

    def shuffled_words(self, sentence: str, keeps_looks: bool = True) -> str:
        if keeps_looks:
            return _rewritten(sentence, self._mixed)
        return " ".join(self._mixed(sentence.split()))

    def salad(self) -> list[str]:
        """The words of one text, or of several, are drawn at random into sentences."""
        passage = self._passage()
        source = " ".join(passage if self.rng.random() < 0.5 else self.stitched(10))
        words = _WORD.findall(source) or ["a"]
        if self.rng.random() < 0.3:
            words = list(dict.fromkeys(map(str.lower, words)))

        def draw(own: list[str]) -> list[str]:
            return [words[at] for at in self.rng.integers(len(words), size=max(len(own), 4))]

        return [_rewritten(sentence, draw) for sentence in passage]

    def babble(self) -> list[str]:
        """From a Markov chain that remembers one word, or two."""
        memory, sentences = int(self.rng.integers(1, 3)), []
        for _ in range(some_length(self.rng, 30, 4)):
            words = ["", ""]
            while len(words) < 50 and (words[-1] or len(words) == 2):
                options = self._followers[tuple(words[-memory:])]
                words.append(options[self.rng.integers(len(options))])
            sentences.append(" ".join(words).strip())
        return sentences

    def spun(self) -> list[str]:
        """Many of the longer words give way to others that have followed the same word."""

        def spin(words: list[str]) -> list[str]:
            spun = words[:1]
            for before, word in pairwise(words):
                options = self._followers.get((before,), [word])
                other = options[self.rng.integers(len(options))].strip(".,!?")
                swaps = min(len(word), len(other)) > 3 and self.rng.random() < 0.6
                spun.append(other if swaps else word)
            return spun

        return [_rewritten(sentence, spin) for sentence in self._passage()]

    def loop(self) -> list[str]:
        """After a sound start or none, a stretch of any length comes round again and again."""
        rng, passage = self.rng, self._passage()
        if rng.random() < 0.2:  # a phrase, within one sentence
            phrase = passage[-1].rstrip(".!?").split()[-rng.integers(2, 9) :]
            size = max(40, len(" ".join(passage).split()))
            return [*passage[:-1], " ".join([passage[-1][:-1], *islice(cycle(phrase), size)]) + "."]
        period = some_length(rng, len(passage), 1)
        lead = passage[: -period or None][-rng.integers(1, 4) :] if rng.random() < 0.5 else []
        return lead + passage[-period:] * int(rng.integers(2 + 2 * (period < 4), 7))

    def _passage(self) -> list[str]:
        while len(passage := self.corpus.passage(self.rng, 40)) < 3:
            pass
        return passage

    def _mixed(self, words: list[str]) -> list[str]:
        return [words[index] for index in self.rng.permutation(len(words))]

    def _headline(self, sentence: str) -> str:
        words = [w for w in sentence.split() if w.lower() not in ("a", "an", "the", "has", "have")]
        line = " ".join(words[: self.rng.integers(5, 12)]).rstrip(".,;:")
        return (line.title() if self.rng.random() < 0.4 else line[:1].upper() + line[1:]) or "More"

    def _run_together(self, lines: list[str]) -> list[str]:
        """Lines with no stops are often read as a few long sentences."""
        size = int(self.rng.choice([1, 1, max(len(lines) // 3, 1)]))
        stop = "." * (self.rng.random() < 0.3)
        return [" ".join(lines[at : at + size]) + stop for at in range(0, len(lines), size)]

    @cached_property
    def _followers(self) -> dict[tuple[str, ...], list[str]]:
        followers = defaultdict(list)
        for _ in range(_BABBLE_TEXTS):
            for sentence in self.corpus.text(self.rng).sentences:
                words = ["", "", *sentence.split(), ""]
                for first, second, third in zip(words, words[1:], words[2:], strict=False):
                    followers[first, second].append(third)
                    followers[second,].append(third)
        return followers


def _content_words(text: str) -> list[str]:
    words = _WORD.findall(text)
    return [word for word in words if len(word) > 3 and word.lower() not in ENGLISH.function_words]


def _rewritten(sentence: str, change: Callable[[list[str]], list[str]]) -> str:
    """Changes the words, and keeps the look of a sentence: a capital first, and a stop last."""
    body = " ".join(change((sentence[:1].lower() + sentence[1:]).rstrip(_STOPS).split()))
    stop = sentence[-1] if sentence.endswith(tuple(_STOPS)) else "."
    return f"{body[:1].upper()}{body[1:].rstrip(',;:')}{stop}"
