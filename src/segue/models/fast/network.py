"""The small network of the `fast` model: surface features -> table entries, and its gradients."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from segue.core.arrays import Arrays, Floats, Ints
from segue.models.fast.surface import Pairs, Surface

REACH = 7
"""Sentences further apart than this add nothing to each other's score."""
N_HEADS = 4
"""A pair has a value for each gap of one, two and three sentences, and one for wider gaps."""
LINK = N_HEADS
"""One more value is no part of the score: the log odds that the two are neighbours."""
TABLES = ("cues", "shared")
"""The weights whose rows are looked up by hashed features."""

_CUES_DROPPED, _TOPICS_DROPPED = 0.5, 0.2  # in training, against overfitting


def band(lengths: Ints) -> tuple[Ints, Ints]:
    """The pairs within reach, in documents of these lengths laid end to end."""
    places = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    right, gap = np.nonzero(places[:, None] > np.arange(REACH))
    return right - gap - 1, right


def head_of(gaps: Ints) -> Ints:
    return np.minimum(gaps, N_HEADS) - 1


class Activations(NamedTuple):
    """The values of some pairs, and the steps on the way to them."""

    values: Floats
    pairs: Pairs
    left: Floats
    right: Floats
    joint: Floats
    hidden: Floats


class PairNetwork:
    """Sentences as the network sees them, ready to be scored in any pairs."""

    def __init__(
        self, surface: Surface, weights: Arrays, dropout: np.random.Generator | None = None
    ) -> None:
        self.surface, self._weights = surface, weights
        self._cues = surface.cues()
        topics = 2 * surface.wording.topics
        if dropout:
            for values, share in ((self._cues.data, _CUES_DROPPED), (topics, _TOPICS_DROPPED)):
                values *= (dropout.random(values.shape) > share) / np.float32(1 - share)
        self._inputs = np.hstack([self._cues @ weights["cues"], topics])
        self._hidden = np.maximum(self._inputs @ weights["sentence"] + weights["sentence_bias"], 0)
        self._as_left = self._hidden @ weights["left"]
        self._as_right = self._hidden @ weights["right"]
        self.ends: Floats = self._hidden @ weights["ends"]
        """How well each sentence opens, and how well it closes."""

    def forward(self, left: Ints, right: Ints) -> Activations:
        weights, pairs = self._weights, self.surface.pairs(left, right)
        width = len(weights["pair_bias"])
        first, second = self._as_left[left], self._as_right[right]
        joint = np.hstack([first[:, width:] * second[:, width:], pairs.measures])
        hidden = joint @ weights["joint"]
        shared = pairs.shared @ weights["shared"]
        for part in (first[:, :width], second[:, :width], shared, weights["pair_bias"]):
            hidden += part
        np.maximum(hidden, 0, out=hidden)
        values = hidden @ weights["heads"] + weights["head_bias"]
        return Activations(values, pairs, first[:, width:], second[:, width:], joint, hidden)

    def gradients(self, seen: Activations, of_values: Floats, of_ends: Floats) -> Arrays:
        """A loss's gradient for each weight, from its gradients for the values and the ends."""
        weights, pairs = self._weights, seen.pairs
        of_hidden = of_values @ weights["heads"].T
        of_hidden *= seen.hidden > 0
        of_product = of_hidden @ weights["joint"][: seen.left.shape[1]].T

        def by_sentence(sentences: Ints, of_own: Floats) -> Floats:
            ones = np.ones(len(sentences), dtype=of_own.dtype)
            shape = (len(self.ends), len(sentences))
            summing = csc_array((ones, sentences, np.arange(len(sentences) + 1)), shape)
            return np.hstack([summing @ of_hidden, summing @ of_own])

        of_left = by_sentence(pairs.left, of_product * seen.right)
        of_right = by_sentence(pairs.right, of_product * seen.left)
        of_sentence = (
            of_left @ weights["left"].T
            + of_right @ weights["right"].T
            + of_ends @ weights["ends"].T
        ) * (self._hidden > 0)
        return {
            "cues": self._cues.T
            @ (of_sentence @ weights["sentence"][: weights["cues"].shape[1]].T),
            "sentence": self._inputs.T @ of_sentence,
            "sentence_bias": of_sentence.sum(axis=0),
            "left": self._hidden.T @ of_left,
            "right": self._hidden.T @ of_right,
            "ends": self._hidden.T @ of_ends,
            "shared": pairs.shared.T @ of_hidden,
            "joint": seen.joint.T @ of_hidden,
            "pair_bias": of_hidden.sum(axis=0),
            "heads": seen.hidden.T @ of_values,
            "head_bias": of_values.sum(axis=0),
        }
