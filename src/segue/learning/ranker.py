"""A linear ranking SVM with SVMrank's objective (Joachims 2006). It sees only feature vectors.

    |w|^2 / 2 + cost / queries * sum over pairs of weight * max(0, 1 - w . (better - worse))

Newton's method runs on a smoothed hinge, which is sharpened until the duality gap of the true
objective is small. Pairs are only ever indices, made a bounded chunk at a time.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array

from segue.core.arrays import Floats, Ints
from segue.core.errors import SegueError

_CHUNK_PAIRS = 1 << 18
_KEPT_CHUNKS = 8
_CACHED_ITEMS = 1024  # so many vectors stay in the processor's cache
_MANY_QUERIES, _SAMPLE_ONE_IN = 2000, 10
_WORTH_COPYING_BELOW = 0.8  # the share of features that vary
_MAX_NEWTON_STEPS = 300
_MAX_LINE_STEPS = 12
_SHARPENING = 0.2


class Query(NamedTuple):
    """Items that are compared with each other. As in SVMrank, a higher target is better."""

    vectors: Floats
    targets: Floats | Ints
    weights: Floats | None = None
    """For each item, the weight of the pairs that it wins; 1 if not given."""


class _Chunk(NamedTuple):
    better: Ints
    worse: Ints
    cost: Floats


class _Pairs:
    """Every query's items, worst first, so that an item beats a stretch of those before it."""

    def __init__(self, queries: Sequence[Query], cost: float) -> None:
        size = sum(len(query.targets) for query in queries)
        self.vectors = np.empty((size, queries[0].vectors.shape[1]))
        first, wins, weights, offset = [], [], [], 0
        for query in queries:
            rising = np.argsort(query.targets, kind="stable")
            targets = np.asarray(query.targets)[rising]
            # Only differences matter, and taking one row off keeps constant features exactly 0.
            self.vectors[offset : offset + len(rising)] = query.vectors[rising] - query.vectors[:1]
            first.append(np.full(len(rising), offset))
            wins.append(np.searchsorted(targets, targets))
            weights.append(np.ones(len(rising)) if query.weights is None else query.weights[rising])
            offset += len(rising)
        self._first, self._wins = np.concatenate(first), np.concatenate(wins)
        self._cost = np.concatenate(weights) * cost / len(queries)
        self.count = int(self._wins.sum())
        chunk_of_item = np.cumsum(self._wins) // _CHUNK_PAIRS
        self._items = np.split(np.arange(offset), np.flatnonzero(np.diff(chunk_of_item)) + 1)
        self.kept = list(map(self._chunk, self._items[:_KEPT_CHUNKS]))

    def __iter__(self) -> Iterator[_Chunk]:
        return chain(self.kept, self.rest())

    def rest(self) -> Iterator[_Chunk]:
        """The chunks that are made anew each time, so that memory stays bounded."""
        return map(self._chunk, self._items[_KEPT_CHUNKS:])

    def _chunk(self, items: Ints) -> _Chunk:
        wins = self._wins[items]
        better = np.repeat(items, wins)
        worse = np.arange(len(better)) + np.repeat(
            self._first[items] - np.cumsum(wins) + wins, wins
        )
        return _Chunk(better, worse, self._cost[better])


def objective(queries: Sequence[Query], weights: Floats, cost: float) -> float:
    pairs = _Pairs(queries, cost)
    return float(weights @ weights / 2 + _survey(pairs, pairs.vectors @ weights, 1.0)[0])


def fit_ranker(
    queries: Sequence[Query], cost: float, *, tolerance: float = 1e-3, start: Floats | None = None
) -> Floats:
    """Weights whose objective is within `tolerance` (relative) of the least possible."""
    pairs = _Pairs(queries, cost) if queries else None
    if pairs is None or not pairs.count:
        raise SegueError("there is nothing to learn from: no query has two different ranks")
    lowest, highest = pairs.vectors.min(axis=0), pairs.vectors.max(axis=0)
    if not np.isfinite([lowest, highest]).all():
        raise SegueError("the feature vectors hold NaN or infinity")
    if start is None and len(queries) > _MANY_QUERIES:
        start = _rough_fit(queries, cost)
    varies = (lowest < 0) | (highest > 0)
    if varies.mean() > _WORTH_COPYING_BELOW:
        varies[:] = True
    else:
        pairs.vectors = pairs.vectors.compress(varies, axis=1)
    vectors = pairs.vectors
    weights = np.zeros(vectors.shape[1]) if start is None else start[varies].astype(np.float64)
    width = 2.0 if start is None else 0.4
    for _ in range(_MAX_NEWTON_STEPS):
        scores = vectors @ weights
        loss, smoothing_gap, pull = _survey(pairs, scores, width)
        gradient = weights - vectors.T @ pull
        # The duality gap is the sum of these two: one falls with Newton steps, one with sharpening.
        descent_gap = gradient @ gradient / 2
        if descent_gap + smoothing_gap <= tolerance * (weights @ weights / 2 + loss):
            break
        factor = cho_factor(_hessian(pairs, scores, width), check_finite=False)
        step = -cho_solve(factor, gradient, check_finite=False)
        weights = weights + step * _step_size(pairs, weights, step, scores, width)
        if descent_gap < smoothing_gap:
            width *= _SHARPENING
    full = np.zeros(varies.shape)
    full[varies] = weights
    return full


def _rough_fit(queries: Sequence[Query], cost: float) -> Floats | None:
    """A sample finds nearly the same weights, and saves the first steps, which cost the most."""
    try:
        return fit_ranker(queries[::_SAMPLE_ONE_IN], cost, tolerance=0.02)
    except SegueError:  # the sample has no pairs
        return None


def _survey(pairs: _Pairs, scores: Floats, width: float) -> tuple[float, float, Floats]:
    """The true hinge loss, the gap that smoothing leaves, and the pull on each item's score."""
    loss = gap = 0.0
    pull = np.zeros(len(scores))
    for better, worse, cost in pairs:
        shortfall = np.maximum(1 - scores[better] + scores[worse], 0)
        force = cost * np.minimum(shortfall / width, 1)
        loss += float(cost @ shortfall)
        gap += float((cost - force) @ shortfall)
        pull += np.bincount(better, force, len(scores)) - np.bincount(worse, force, len(scores))
    return loss, gap, pull


def _hessian(pairs: _Pairs, scores: Floats, width: float) -> Floats:
    """Only pairs in the bend of the smoothed hinge curve the objective."""
    half = np.eye(pairs.vectors.shape[1]) / 2
    for better, worse, cost in pairs:
        shortfall = 1 - scores[better] + scores[worse]
        bend = np.flatnonzero((shortfall > 0) & (shortfall < width))
        better, worse, force = better[bend], worse[bend], cost[bend] / width
        degree = np.bincount(better, force, len(scores)) + np.bincount(worse, force, len(scores))
        touched = np.flatnonzero(degree)
        for start in range(0, len(touched), _CACHED_ITEMS):
            items = touched[start : start + _CACHED_ITEMS]
            edges = np.searchsorted(better, np.append(items, items[-1] + 1))
            own = slice(edges[0], edges[-1])
            # Half of the pairs' graph Laplacian. The transpose adds the other half.
            links = csr_array((force[own], worse[own], edges - edges[0]), (len(items), len(scores)))
            vectors = pairs.vectors[items]
            half += vectors.T @ (degree[items, None] / 2 * vectors - links @ pairs.vectors)
    return half + half.T


def _step_size(pairs: _Pairs, weights: Floats, step: Floats, scores: Floats, width: float) -> float:
    """The minimum along `step`, by Newton's method kept inside a bracket."""
    change = pairs.vectors @ step

    def along(chunk: _Chunk) -> tuple[Floats, ...]:
        gain = change[chunk.better] - change[chunk.worse]
        bend = (1 - scores[chunk.better] + scores[chunk.worse]) / width
        return bend, gain / width, chunk.cost * gain, chunk.cost * gain**2 / width

    kept = list(map(along, pairs.kept))
    size, low, high = 1.0, 0.0, np.inf
    for _ in range(_MAX_LINE_STEPS):
        slope, curvature = float((weights + size * step) @ step), float(step @ step)
        for start, rate, pull, stiffness in chain(kept, map(along, pairs.rest())):
            bend = start - size * rate
            clipped = np.clip(bend, 0, 1)
            slope -= float(pull @ clipped)
            curvature += float(stiffness @ (clipped == bend))
        low, high = (size, high) if slope < 0 else (low, size)
        proposal = size - slope / max(curvature, 1e-300)
        if abs(proposal - size) < 0.02 * size:
            return proposal
        size = proposal if low < proposal < high else (3 * low + high) / 4
    return size
