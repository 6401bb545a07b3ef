"""Checks of a whole document for junk. Each is a logistic regression over a few measures.

No measure depends on the order of the sentences, so the checks never change which order is best.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from segue.core.arrays import Arrays, Floats, Ints
from segue.core.lazy import cached_property
from segue.models.fast.hashed_words import Shape, mixed
from segue.models.fast.surface import damping
from segue.models.fast.wording import FUNCTION_WORDS, Wording, by_hash, slots, starts_a_run

CHECKS = {
    "unrelated": "its sentences seem to come from unrelated texts",
    "garbled": "its words are not in the order of English sentences",
    "fragments": "it is made of labels or headlines, and not of sentences",
    "repetitive": "it repeats its own wording",
}
"""Each check's name, and what it means when it fails."""
SENTENCE_CHECKS = ("garbled", "fragments")
"""These judge each sentence first, by weights for its hashed phrases."""
PHRASE_BITS = 18

_RARITY_EDGES = (FUNCTION_WORDS - 1, 1000, 6000)
_N_GROUPS = len(_RARITY_EDGES) + 3
_TOPIC_WORDS_FROM = 400
_LONGEST = 300  # sentences; beyond that, length changes no weight
_SURE = 6.0  # log odds of a sentence


def phrases(wording: Wording) -> csr_array:
    """Sentences by their hashed pairs and triples of words."""
    cues, kinds = wording.cues, wording.kinds
    before = wording.before(kinds)
    is_last = np.roll(wording.places, -1) == 0
    columns = [
        slots(PHRASE_BITS, 0, cues + (wording.before(cues) << 32)),
        slots(PHRASE_BITS, 1, cues + (before << 32)),
        slots(PHRASE_BITS, 2, kinds + (is_last << 10) + (before << 32), wording.before(before)),
    ]
    lengths, width = wording.lengths, len(columns)
    values = np.repeat(damping(np.maximum(lengths, 1)), lengths * width)
    return csr_array(
        (values, np.stack(columns, axis=1).ravel(), wording.words.edges * width),
        shape=(len(lengths), 1 << PHRASE_BITS),
    )


class Checks:
    """Of a batch of documents, each of two sentences or more."""

    def __init__(self, wording: Wording, weights: Arrays) -> None:
        self._wording, self._weights = wording, weights

    def log_odds(self) -> Floats:
        """Documents by checks: that it is junk of that kind."""
        return np.column_stack([self.measures(name) @ self._weights[name] for name in CHECKS])

    def measures(self, check: str) -> Floats:
        """A row for each document. Each measure has a weight for short texts, and one for long."""
        if check in SENTENCE_CHECKS:
            own = self._faulty_sentences(self.sentence_odds[:, SENTENCE_CHECKS.index(check)])
        else:
            own = self._unity() if check == "unrelated" else self._repetition()
        sizes = np.minimum(self._wording.sizes, _LONGEST)
        rows, length = np.column_stack([*own, np.ones(len(sizes))]), np.log(sizes)[:, None]
        return np.hstack([rows, rows * length, 1 / sizes[:, None]])

    @cached_property
    def sentence_odds(self) -> Floats:
        weights = self._weights
        return phrases(self._wording) @ weights["phrases"] + weights["phrase_bias"]

    def _faulty_sentences(self, odds: Floats) -> list[Floats]:
        """A sentence counts by its words, so that a list of short items spoils no text."""
        lengths = self._wording.lengths
        words = self._sums(lengths) + 10
        return [self._sums(lengths * v) / words for v in (expit(odds), odds.clip(-_SURE, _SURE))]

    def _repetition(self) -> list[Floats]:
        """The shares of words that end a run of three, and of six, which the text has twice."""
        wording, keys = self._wording, self._wording.words.keys
        run = keys.view(np.int64)
        earlier = wording.before(run)
        for older in (earlier, wording.before(earlier)):
            run = mixed(run ^ run >> 29).view(np.int64) + older
        longer = run + mixed(np.roll(run, 3) * (wording.places >= 3)).view(np.int64)
        # Many sentences start alike, so a run of only a word or two counts only as a whole one.
        at = np.flatnonzero((wording.places >= 2) | (wording.lengths[wording.sentences] <= 3))
        sizes = np.bincount(wording.texts[at], minlength=len(wording.sizes)) + 10
        shares: list[Floats] = []
        for own in (run, longer):
            hashes, words = by_hash(mixed(own[at]), at)
            texts = wording.texts[words]
            shares.append(
                np.bincount(texts[~starts_a_run(hashes, texts)], None, len(sizes)) / sizes
            )
        return shares

    def _unity(self) -> list[Floats]:
        """How widely each group of words is spread over a text, and how alike its sentences are."""
        wording, uses = self._wording, self._wording.uses
        ranks, shapes = wording.ranks[uses.words], wording.words.shapes[uses.words]
        texts, sentences = wording.texts[uses.words], wording.sentences[uses.words]
        is_plain = (ranks < FUNCTION_WORDS) | (shapes == Shape.LOWER)
        by_rarity = sum(ranks > edge for edge in _RARITY_EDGES)
        groups = np.where(is_plain, by_rarity, _N_GROUPS - 1 - (shapes == Shape.CAPITAL))
        cells, n_texts = texts * _N_GROUPS + groups, len(wording.sizes)
        counts = np.bincount(cells, minlength=n_texts * _N_GROUPS).reshape(-1, _N_GROUPS).T
        totals = counts.sum(axis=0) + 5

        at = np.flatnonzero(uses.spreads > 1)
        spreads, sizes, ranks = uses.spreads[at], wording.sizes[texts[at]], ranks[at]
        shares = (spreads - 1) / (sizes - 1)
        by_chance = -np.expm1(-2 * sizes / (ranks + 20))  # after Zipf's law
        signs = (None, spreads > 3, shares, shares**2, -np.log(by_chance) * (1 - 1 / spreads))
        sums = [np.bincount(cells[at], own, counts.size).reshape(-1, _N_GROUPS).T for own in signs]

        is_topical, sentences = ranks >= _TOPIC_WORDS_FROM, sentences[at]
        widest = np.zeros(len(wording.lengths))
        np.maximum.at(widest, sentences, shares * is_topical)
        ties = np.sqrt(np.bincount(sentences, is_topical, len(widest)))
        by_sentence = (np.log1p(wording.lengths), self._likeness_to_the_rest(), widest, ties)
        return [
            *counts / totals,
            *np.sqrt(np.vstack(sums) / totals),
            *(moment for own in by_sentence for moment in self._mean_and_deviation(own)),
        ]

    def _likeness_to_the_rest(self) -> Floats:
        sizes, topics = self._wording.sizes, self._wording.topics.astype(np.float64)
        texts = self._wording.text_of_sentence
        rest = np.add.reduceat(topics, np.cumsum(sizes) - sizes)[texts] - topics
        return np.einsum("ij,ij->i", topics, rest) / (sizes[texts] - 1)

    def _mean_and_deviation(self, values: Floats) -> tuple[Floats, Floats]:
        sizes, texts = self._wording.sizes, self._wording.text_of_sentence
        means = self._sums(values) / sizes
        return means, np.sqrt(self._sums((values - means[texts]) ** 2) / sizes)

    def _sums(self, values: Floats | Ints) -> Floats:
        """Of a value for each sentence, over each document."""
        texts, count = self._wording.text_of_sentence, len(self._wording.sizes)
        return np.asarray(np.bincount(texts, values, count), float)
