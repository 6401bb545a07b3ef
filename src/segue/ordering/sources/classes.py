"""Ji & Pulman's classification: each summary sentence is the one labelled example of a class.

Matrices have a row for each class, and a column for each node: summary sentences come first.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from segue.core.arrays import TIE, Floats, Ints
from segue.ordering.sources.cluster import Cluster, count_words, rarity, stop_words
from segue.ordering.sources.network import distances, until_connected, walk_steps

STEPS = range(3, 26)
TOP_SHARE = 0.4
UNCLASSED = -1
_EM_ROUNDS, _EM_TOLERANCE = 50, 1e-4
_TINY = 1e-300


@dataclass(frozen=True)
class Classes:
    posterior: Floats
    """[k, s]: the probability that source sentence s is of class k; all 0 if no walk reaches it."""
    steps: int = 0
    """The length t of the walk."""

    def labels(self, share: float = TOP_SHARE) -> Ints:
        """Each source sentence's class, if it is among that share of the class's most probable."""
        rounded = np.round(self.posterior, 12)
        label, certainty = rounded.argmax(axis=0), rounded.max(axis=0)
        label[certainty == 0] = UNCLASSED
        ranked = np.lexsort((-certainty, label))
        first, after = (np.searchsorted(label[ranked], label[ranked], s) for s in ("left", "right"))
        label[ranked[np.arange(len(label)) - first >= share * (after - first) - TIE]] = UNCLASSED
        return label

    def top(self, share: float = TOP_SHARE) -> Floats:
        """The posterior of the sentences that `labels` keeps."""
        return self.posterior[:, self.labels(share) != UNCLASSED]

    def margin(self) -> float:
        top = self.top()
        return float((len(top) * top.max(axis=0) - top.sum(axis=0)).sum())


def classify(summary: Sequence[str], cluster: Cluster, steps: Sequence[int] = STEPS) -> Classes:
    edges = until_connected(distances(word_weights(summary, cluster), len(summary)))
    return manifold_classes(walk_steps(edges), len(summary), steps)


def word_weights(summary: Sequence[str], cluster: Cluster) -> csr_array:
    """Each node's words. Dropping stop words and weighing by rarity did best in development."""
    counts = count_words([*summary, *cluster.texts], stop_words(cluster.language))
    return csr_array(counts * rarity(counts))


def manifold_classes(walk: csr_array, n_classes: int, steps: Sequence[int] = STEPS) -> Classes:
    """The classes at the number of steps that gives the widest margin.

    No power of the matrix is formed: only a column for each class is walked along it.
    """
    backwards = csr_array(walk.T)
    reaching, mass = np.eye(walk.shape[0], n_classes), np.ones(walk.shape[0])
    best, widest = Classes(np.zeros((n_classes, 0))), -np.inf
    for t in range(1, max(steps) + 1):
        reaching, mass = walk @ reaching, backwards @ mass
        if t in steps:
            spread = fit_parameters(np.ascontiguousarray(reaching.T)).T
            for _ in range(t):
                spread = backwards @ spread
            classes = Classes((spread.T / mass)[:, n_classes:], t)
            if (margin := classes.margin()) > widest + TIE:
                best, widest = classes, margin
    return best


def fit_parameters(reaching: Floats) -> Floats:
    """EM for q(k | i), from p_t(i, k): the chance that a walk from i ends at example k."""
    q = np.full(reaching.shape, 1 / len(reaching))
    reached = -np.inf
    for _ in range(_EM_ROUNDS):
        q *= reaching
        likelihoods = q.sum(axis=1, keepdims=True)
        q /= likelihoods  # over i: the paper's E-step prints k, which would change nothing
        q /= q.sum(axis=0) + _TINY
        previous, reached = reached, np.log(likelihoods).sum()
        if reached - previous < _EM_TOLERANCE:
            break
    return q
