"""Real texts and junk in one language, as lists of sentences."""

import re
import string
from collections.abc import Callable, Iterator

from numpy.random import Generator

from recipes.fast.junk import JunkMaker
from recipes.fast.texts import Corpus, sentences_of, some_length
from segue.core.lazy import cached_property
from segue.filtering.junk.words import UNSPACED, Vocabulary

_SPACE = re.compile(f" +(?=[{UNSPACED}，。、])|(?<=[{UNSPACED}，。、]) +")
_ALPHABETS = [
    string.ascii_lowercase,
    string.ascii_letters + string.digits,
    string.ascii_letters + string.digits + string.punctuation,
    "0123456789abcdef",
    *(
        "".join(map(chr, range(*ends)))
        for ends in [
            (0xA1, 0x17F),
            (0x3B1, 0x3CA),
            (0x430, 0x450),
            (0x5D0, 0x5EB),
            (0x627, 0x64B),
            (0x905, 0x93A),
            (0xE01, 0xE2F),
            (0x3041, 0x3097),
            (0x4E00, 0x9FA6),
            (0xAC00, 0xD7A4),
        ]
    ),
]


class Examples:
    def __init__(self, code: str, corpus: Corpus, vocabulary: Vocabulary, rng: Generator) -> None:
        self.code, self.corpus, self.rng = code, corpus, rng
        self._is_unspaced = code in ("zh", "ja")
        self._maker = JunkMaker(corpus, rng)
        if self._is_unspaced:  # the makers find words by their spaces
            corpus = Corpus(
                {
                    name: [
                        t._replace(sentences=[*map(_spacer(vocabulary, rng), t.sentences)])
                        for t in own
                    ]
                    for name, own in corpus.files.items()
                }
            )
        self._word_maker = JunkMaker(corpus, rng)

    def real(self) -> list[str]:
        """A passage; or a whole text, bare or as a crawler finds it."""
        draw = self.rng.random()
        if draw < 0.6:
            sentences = self.corpus.text(self.rng).sentences
            size = some_length(self.rng, 16, 3)
            start = self.rng.integers(max(len(sentences) - size, 0) + 1)
            return sentences[start : start + size]
        sentences = self.corpus.text(self.rng).sentences
        return sentences if draw < 0.8 else self.on_the_web(sentences)

    def on_the_web(self, sentences: list[str]) -> list[str]:
        """With some of the labels, captions and teasers that extraction leaves in an article."""
        rng, lines = self.rng, list(sentences)
        extras = [self._labels[at] for at in rng.integers(len(self._labels), size=7)]
        extras += [extras[0]] * 2
        extras += [sentences[rng.integers(len(sentences))]] * 2
        extras += self._maker.stitched(2, (1,))
        for at in rng.permutation(len(extras))[: rng.integers(1, 2 + len(sentences) // 3)]:
            lines.insert(rng.choice([0, len(lines), rng.integers(len(lines))]), extras[at])
        return lines

    def stitched(self) -> list[str]:
        rng = self.rng
        if rng.random() < 0.05:
            return self._read("babble")
        file = self.corpus.file(rng)
        is_alike = rng.random() < 0.4 and len({text.work for text in file[:400]}) >= 8
        sizes = [(1,), (1,), (2,), (2,), (1, 2, 3), (1, 2, 3), (3,)][rng.integers(7)]
        pieces = some_length(rng, 16 if sizes == (1,) else 10, 3)
        return self._maker.stitched(pieces, sizes, file=file if is_alike else None)

    def salad(self) -> list[str]:
        return self._read(self.rng.choice(["shuffled", "shuffled", "salad"]))

    def mild_salad(self) -> list[str]:
        """Some words stay in place, and so does each sentence's last."""
        rng, share = self.rng, self.rng.uniform(0.6, 1)

        def mixed(words: list[str]) -> str:
            moved = [at for at in range(len(words) - 1) if rng.random() < share]
            sources = dict(zip(moved, rng.permutation(moved), strict=True))
            return self._joined(" ".join(words[sources.get(at, at)] for at in range(len(words))))

        sentences = self._word_maker.corpus.text(rng).sentences
        return [mixed(sentence.split()) for sentence in sentences[: some_length(rng, 20, 4)]]

    def loop(self) -> list[str]:
        return self._read("loop" if self.rng.random() < 0.9 else "stuffed")

    def boilerplate(self) -> list[str]:
        return self._read(self.rng.choice(["menu", "headlines", "page", "page", "teasers"]))

    def noise(self) -> list[str]:
        """Random letters, of the language or of some alphabet; or prose in the wrong encoding."""
        rng, passage = self.rng, self._maker.corpus.passage(self.rng, 16)
        own = [letter for letter in "".join(passage) if letter.isalpha()] or ["a"]
        draw, stop = rng.random(), passage[0][-1]
        if draw < 0.1 and not "".join(own[:20]).isascii():
            return [text.encode().decode("cp1252", "replace") for text in passage]
        letters = _ALPHABETS[rng.integers(len(_ALPHABETS))]
        letters = own if draw < 0.4 else sorted(set(own)) if draw < 0.6 else letters
        space = "" if re.match(f"[{UNSPACED}]", letters[len(letters) // 2]) else " "
        longest = rng.choice([5, 9, 9, 13, 30])

        def word() -> str:
            return "".join(
                letters[at] for at in rng.integers(len(letters), size=rng.integers(2, longest))
            )

        lines = (space.join(word() for _ in range(rng.integers(4, 16))) + stop for _ in passage)
        return list(map(str.capitalize, lines) if rng.random() < 0.6 else lines)

    def shuffles(self) -> Iterator[tuple[str, str]]:
        """Each sentence, and its words in another order."""
        texts = [text for own in self._word_maker.corpus.files.values() for text in own]
        for at in self.rng.permutation(len(texts)):
            for sentence in texts[at].sentences[:60]:
                shuffled = self._word_maker.shuffled_words(sentence)
                yield self._joined(sentence), self._joined(shuffled)

    def _read(self, kind: str) -> list[str]:
        return sentences_of(self._joined(self._word_maker.make(kind)), self.code)

    @cached_property
    def _labels(self) -> list[str]:
        makers = (self._word_maker.menu, self._word_maker.teasers)
        return [self._joined(line) for make in makers * 8 for line in make()]

    def _joined(self, text: str) -> str:
        return _SPACE.sub("", text) if self._is_unspaced else text


def _spacer(vocabulary: Vocabulary, rng: Generator) -> Callable[[str], str]:
    """Between characters, or between words."""
    if rng.random() < 0.3:
        return lambda text: re.sub(f"([{UNSPACED}])", r" \1 ", text).strip()
    return lambda text: re.sub(
        f"[{UNSPACED}]+", lambda run: f" {' '.join(vocabulary.split(run[0]))} ", text
    ).strip()
