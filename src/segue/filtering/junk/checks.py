"""A small network that names the kind of junk from a text's measures."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import logit

from segue.core.arrays import Arrays, Floats
from segue.filtering.junk import measures
from segue.filtering.junk.words import Vocabulary

KINDS = ("stitched", "salad", "loop", "boilerplate", "noise")
WEIGHTS = Path(__file__).with_name("weights.npz")
_FEWEST_CHARACTERS = 40
_MOST_SENTENCES, _MOST_CHARACTERS = 300, 2000
_SCORE_WEIGHT, _CUT_WITH_A_SCORE = 0.5, 2.0
"""The lower a model's score, the less sure the checks need to be."""
_LEAST_PROSE, _LEAST_SPELLING = 0.6, 1.15
_LOOPING_SHARE, _EVEN_DISPERSION, _FEWEST_OF_EACH_LETTER = 0.5, 1.7, 5


class JunkChecks:
    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        self.vocabulary = Vocabulary(
            bytes(weights["pieces"]).decode().split(" "), weights["rarities"]
        )
        self.languages: list[str] = weights["languages"].tolist()

    def kind_of(self, sentences: Sequence[str], language: str, score: float | None) -> str | None:
        """Empty if the text is no junk, and None if it is too short to tell."""
        if sum(map(len, sentences)) < _FEWEST_CHARACTERS:
            return None
        if language not in self.languages or len(sentences) < 2:
            return self._evident_kind(_start_of(sentences))
        odds, kind = self.judged(sentences, language)
        if score is None:
            cut = self.weights["cuts"][self.languages.index(language)]
        else:
            cut = _CUT_WITH_A_SCORE + _SCORE_WEIGHT * logit(score)
        if odds > cut:
            return kind
        is_labels = score is not None and measures.prose_share(sentences) < _LEAST_PROSE
        return "boilerplate" if is_labels else ""

    def judged(self, sentences: Sequence[str], language: str) -> tuple[float, str]:
        """The log odds that it is junk, and the likeliest kind."""
        weights = self.weights
        hidden = self.measures(sentences, language) @ weights["hidden"] + weights["hidden_bias"]
        sound, *junk = np.maximum(hidden, 0) @ weights["output"] + weights["output_bias"]
        return np.logaddexp.reduce(junk) - sound, KINDS[np.argmax(junk)]

    def measures(self, sentences: Sequence[str], language: str) -> Floats:
        weights, row = self.weights, self.languages.index(language)
        sentences = _start_of(sentences)
        words = self.vocabulary.words(sentences)
        topics = measures.topics(words, len(sentences), weights["vectors"])
        topics = topics * weights["vector_scale"] - weights["centres"][row]
        return np.array(
            [
                *measures.word_order(words, weights["phrases"]),
                *measures.repetition(words),
                *measures.looks(sentences, words),
                *measures.unity(words, topics),
                *(np.arange(len(self.languages)) == row),
            ]
        )

    def _evident_kind(self, sentences: Sequence[str]) -> str:
        """What shows in any language, and in a single sentence."""
        if measures.repetition(self.vocabulary.words(sentences))[-1] > _LOOPING_SHARE:
            return "loop"
        if measures.spelling(sentences) < _LEAST_SPELLING:
            return "noise"
        counts = measures.letter_counts(sentences)
        is_even = counts.var() < _EVEN_DISPERSION * counts.mean()
        return "noise" if is_even and counts.mean() >= _FEWEST_OF_EACH_LETTER else ""


@cache
def bundled_checks() -> JunkChecks:
    with np.load(WEIGHTS) as weights:
        return JunkChecks(dict(weights))


def _start_of(sentences: Sequence[str]) -> list[str]:
    return [sentence[:_MOST_CHARACTERS] for sentence in sentences[:_MOST_SENTENCES]]
