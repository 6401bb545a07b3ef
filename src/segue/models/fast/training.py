"""Trains the pair network to rank windows of real text above other orders and damaged copies."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from segue.core.arrays import Arrays, Floats, Ints
from segue.learning.corruptions import Pool, corrupt, same_length_copy
from segue.models.fast.network import LINK, N_HEADS, TABLES, PairNetwork, band, head_of
from segue.models.fast.surface import Surface
from segue.models.fast.wording import Texts
from segue.progress import track

SENTENCES_A_STEP = 400
_WINDOW_SIZES = (2, 3, 4, 5, 6, 6, 8, 8, 8, 8, 8, 8, 10, 10, 16)
_SHUFFLES, _DRAWS, _PLANS = 40, 4, 24
_DAMAGED_ONE_IN = 3
_OPENING_SHARE, _LOWER_CASE_SHARE = 0.2, 0.05
_LAYER_RATE, _TABLE_RATE = 5e-3, 0.07
# The parts of the loss, beside 1 for the original against each shuffle.
_AGAINST_ALL, _AGAINST_DAMAGE, _ACROSS_TEXTS, _NEIGHBOURS = 0.3, 0.3, 0.3, 0.2


class TrainingText(NamedTuple):
    sentences: Sequence[str]
    opens: bool = True
    """Whether it starts with a real opening."""
    weight: float = 1.0
    """How much each of its sentences counts."""


class _Plan(NamedTuple):
    """One draw of orders, for every window of a step. The first is the original."""

    n: int
    left: Ints
    right: Ints
    uses: Floats
    """Orders by table entries (each pair's values, then each sentence's ends): their counts."""
    shuffles: Floats
    """For each order, its share of the uniform shuffles."""
    links: Floats
    """For each pair, its weight as an example: above 0 for neighbours, below for others."""


def train_network(
    weights: Arrays,
    surface_of: Callable[[Texts], Surface],
    texts: Sequence[TrainingText],
    steps: int,
    pace: float,
    seed: int,
) -> Arrays:
    """Adam for the layers and Adagrad for the hashed tables. `pace` scales their rates."""
    rng = np.random.default_rng(seed)
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    for name in TABLES:
        squares[name] = np.full((len(weights[name]), 1), 1e-5, dtype=np.float32)
    batches = _batches(texts, rng)
    for step in track(range(1, steps + 1), "training"):
        windows, plan = next(batches)
        network = PairNetwork(surface_of(windows), weights, rng)
        rate = pace * min(step / 20, 1, 1.5 * (1 - step / (steps + 1)))
        for name, gradient in _gradients(network, plan).items():
            if name in TABLES:
                squares[name] += (
                    np.einsum("ij,ij->i", gradient, gradient)[:, None] / gradient.shape[1]
                )
                gradient *= rate * _TABLE_RATE / np.sqrt(squares[name])
                weights[name] -= gradient
            else:
                means[name] += 0.1 * (gradient - means[name])
                squares[name] += 0.01 * (gradient**2 - squares[name])
                spread = np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-8
                weights[name] -= rate * _LAYER_RATE * means[name] / spread
    return weights


def _gradients(network: PairNetwork, plan: _Plan) -> Arrays:
    """Of logistic losses. The last windows are damaged copies of the first."""
    offsets = np.arange(0, len(network.ends), plan.n)[:, None]
    seen = network.forward((plan.left + offsets).ravel(), (plan.right + offsets).ravel())
    values, ends = (a.reshape(len(offsets), -1) for a in (seen.values[:, :LINK], network.ends))
    totals = np.hstack([values, ends]) @ plan.uses.T
    n_damaged = len(totals) // (_DAMAGED_ONE_IN + 1)
    real, of_totals = totals[:-n_damaged], np.zeros_like(totals)

    own = expit(real - real[:, :1]) * plan.shuffles + _AGAINST_ALL * softmax(real, axis=1)
    # Beating another text's shuffles too is what lets scores be compared across texts.
    across = _ACROSS_TEXTS * expit(np.roll(real, 1, axis=0) - real[:, :1]) * plan.shuffles
    of_totals[:-n_damaged] = own + np.roll(across, -1, axis=0)
    of_totals[:-n_damaged, 0] -= (own + across).sum(axis=1)
    harm = _AGAINST_DAMAGE * _DAMAGED_ONE_IN * expit(totals[-n_damaged:, 0] - real[:n_damaged, 0])
    of_totals[-n_damaged:, 0] += harm
    of_totals[:n_damaged, 0] -= harm

    of_values, of_ends = np.hsplit(of_totals @ plan.uses / len(real), [values.shape[1]])
    links = np.outer(np.arange(len(totals)) < len(real), plan.links).ravel()
    of_links = -links * expit(-np.sign(links) * seen.values[:, LINK]) / len(real)
    of_values = np.column_stack([of_values.reshape(-1, N_HEADS), of_links])
    return network.gradients(seen, of_values, of_ends.reshape(-1, 2))


def _batches(
    texts: Sequence[TrainingText], rng: np.random.Generator
) -> Iterator[tuple[Texts, _Plan]]:
    """Windows of one size, and then damaged copies of some."""
    lengths = np.array([len(text.sentences) for text in texts])
    mass = lengths * np.array([text.weight for text in texts])
    opens = np.array([text.opens for text in texts])
    while True:
        n = int(min(rng.choice(_WINDOW_SIZES), rng.choice(lengths, 8).max()))
        n_damaged = SENTENCES_A_STEP // _DAMAGED_ONE_IN // max(n, 6)
        opening = bool(rng.random() < _OPENING_SHARE and (opens & (lengths >= n)).any())
        odds = mass * (lengths >= n) * (opens if opening else 1)
        chosen = rng.choice(len(texts), n_damaged * _DAMAGED_ONE_IN, p=odds / odds.sum())
        starts = rng.integers(lengths[chosen] - n + 1) * (not opening)
        windows = [texts[i].sentences[at : at + n] for i, at in zip(chosen, starts, strict=True)]
        for index in np.flatnonzero(rng.random(len(windows)) < _LOWER_CASE_SHARE):
            windows[index] = list(map(str.lower, windows[index]))
        copies = [
            same_length_copy(window, windows[n_damaged:], rng) for window in windows[:n_damaged]
        ]
        yield [*windows, *copies], _plan(n, int(rng.integers(_PLANS)))


@cache
def _plan(n: int, variant: int) -> _Plan:
    rng, written = np.random.default_rng(variant), tuple(range(n))
    near = (c.order for _ in range(_DRAWS) for c in corrupt(Pool(n), rng, shuffles=0))
    drawn = [tuple(rng.permutation(n).tolist()) for _ in range(_SHUFFLES)]
    distinct = [o for o in dict.fromkeys([*near, *drawn]) if tuple(sorted(o)) == written]
    orders, rows = np.array(distinct), np.arange(len(distinct))[:, None]
    pairs, ends = np.zeros((len(orders), n, n, N_HEADS)), np.zeros((len(orders), n, 2))
    first, second = band(np.array([n]))
    pairs[rows, orders[:, first], orders[:, second], head_of(second - first)] = 1
    ends[rows, orders[:, [0, -1]], [0, 1]] = 1
    left, right = np.nonzero(pairs.any(axis=(0, 3)))
    uses = np.hstack([a.reshape(len(orders), -1) for a in (pairs[:, left, right], ends)])
    shuffles = np.array([0, *map(drawn.count, distinct[1:])])
    adjacent = right == left + 1
    links = _NEIGHBOURS * np.where(adjacent, 1 / adjacent.sum(), -1 / (~adjacent).sum())
    singles = (a.astype(np.float32) for a in (uses, shuffles / shuffles.sum(), links))
    return _Plan(n, left, right, *singles)
