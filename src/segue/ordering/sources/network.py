"""Ji & Pulman's sentence network: a sparse matrix of the steps of a Markov walk."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, eye_array, triu
from scipy.sparse.csgraph import minimum_spanning_tree

from segue.core.arrays import TIE, Floats, Ints
from segue.ordering.sources.cluster import scale_rows

SIGMA = 0.6
ALL_PAIRS_UP_TO = 800
"""In a network of more sentences, each is compared only with its likeliest neighbours."""
_CANDIDATES = 24
_COMMON_ABOVE = 150  # sentences that hold a word
_ROWS_AT_ONCE, _PAIRS_AT_ONCE = 2000, 100_000


def distances(weights: csr_array, n_examples: int = 0) -> csr_array:
    """Rows of word weights -> the divergence [i, j], i < j, of sentences that share a word.

    Every other pair is at the greatest distance, 1, and is left out. The first `n_examples`
    rows find their neighbours by all their words, however large the network.
    """
    shares = scale_rows(weights, weights.sum(axis=1))
    rows, columns = _candidate_pairs(shares, n_examples)
    values = np.zeros(len(rows))
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        values[part] = jensen_shannon(shares[rows[part]], shares[columns[part]])
    # A stored 0 would read as no edge at all.
    return csr_array((np.maximum(values, TIE), (rows, columns)), shape=(shares.shape[0],) * 2)


def jensen_shannon(left: csr_array, right: csr_array) -> Floats:
    """The divergence in bits of each pair of rows. Only shared words bring it below 1."""
    p, q = left.multiply(right > 0), right.multiply(left > 0)
    both = p.data + q.data
    p.data = (p.data * np.log2(both / p.data) + q.data * np.log2(both / q.data)) / 2
    return 1 - p.sum(axis=1)


def until_connected(distance: csr_array) -> csr_array:
    """The edges that are added, by rising distance, until all that can be connected is.

    Waiting for a sentence that shares no word with any other would make the graph complete.
    """
    threshold = minimum_spanning_tree(distance).data.max(initial=0)
    edges = distance.copy()
    edges.data[edges.data > threshold + TIE] = 0
    edges.eliminate_zeros()
    return edges


def walk_steps(edges: csr_array) -> csr_array:
    """The paper's M: w = exp(-d / sigma), with 1 on the diagonal and the rows normalised."""
    weights = edges.copy()
    weights.data = np.exp(-edges.data / SIGMA)
    weights = csr_array(weights + weights.T + eye_array(edges.shape[0]))
    return scale_rows(weights, weights.sum(axis=1))


def _candidate_pairs(shares: csr_array, n_examples: int) -> tuple[Ints, Ints]:
    n = shares.shape[0]
    roots = shares.sqrt()
    if n <= ALL_PAIRS_UP_TO:
        return triu(roots @ roots.T, k=1).nonzero()
    # Without the common words, the product's work grows in line with the number of sentences.
    rare = roots[:, np.bincount(roots.indices, minlength=roots.shape[1]) <= _COMMON_ABOVE]
    keys = []
    starts = sorted({0, *range(n_examples, n, _ROWS_AT_ONCE)})
    for start, stop in pairwise([*starts, n]):
        words = roots if start < n_examples else rare
        likeness = words[start:stop] @ words.T
        row = np.repeat(np.arange(likeness.shape[0]), np.diff(likeness.indptr))
        ranked = np.argsort(2 * row - likeness.data, kind="stable")  # likeness is at most 1
        kept = ranked[np.arange(len(row)) - likeness.indptr[row] <= _CANDIDATES]
        ends = np.sort([row[kept] + start, likeness.indices[kept]], axis=0)
        keys.append((ends[0] * n + ends[1])[ends[0] < ends[1]])
    return np.divmod(np.unique(np.concatenate(keys)), n)
