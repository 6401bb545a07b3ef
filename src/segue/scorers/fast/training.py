"""Trains the pair network to rank windows of real text above their corruptions."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from segue.core.arrays import Arrays, Floats, Ints
from segue.learning.corruptions import SHUFFLED, Corruption, Pool, corrupt, near_copy
from segue.progress import track
from segue.scorers.fast.network import LINK, N_HEADS, TABLES, PairNetwork, band, head_of
from segue.scorers.fast.surface import Lexicon, Surface

WINDOWS_A_STEP = 64
_WINDOW_SIZES = (2, 3, 4, 5, 6, 8, 8, 8, 8, 10)
_INTRUDERS, _SHUFFLES, _PLANS = 3, 40, 24
_OPENING_SHARE, _LOWER_CASE_SHARE = 0.2, 0.05
_LAYER_RATE, _TABLE_RATE = 5e-3, 0.07
# The parts of the loss, beside 1 for the original against its shuffles.
_AGAINST_DAMAGE, _AMONG_DAMAGE, _ACROSS_TEXTS, _NEIGHBOURS = 0.5, 0.3, 0.3, 0.2


class TrainingText(NamedTuple):
    sentences: Sequence[str]
    opens: bool = True
    """Whether it starts with a real opening."""
    weight: float = 1.0
    """How much each of its sentences counts."""


class _Plan(NamedTuple):
    """One draw of corruptions, for every window of a step."""

    left: Ints
    right: Ints
    uses: Floats
    """Orders by table entries (each pair's values, then each sentence's ends): their weights."""
    contests: Floats
    """[a, b]: how much it matters that order a scores above order b."""
    shuffled: Ints
    links: Floats
    """For each pair, its weight as an example: above 0 for neighbours, below for others."""


def train_network(
    weights: Arrays,
    lexicon: Lexicon,
    passages: Sequence[TrainingText],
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
    batches = _batches(passages, rng)
    for step in track(range(1, steps + 1), "training"):
        sentences, plan = next(batches)
        network = PairNetwork(Surface(sentences, lexicon), weights, rng)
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
    offsets = np.arange(0, len(network.ends), len(network.ends) // WINDOWS_A_STEP)[:, None]
    judged = network.judge((plan.left + offsets).ravel(), (plan.right + offsets).ravel())
    values, ends = (a.reshape(WINDOWS_A_STEP, -1) for a in (judged.values[:, :LINK], network.ends))
    totals = np.hstack([values, ends]) @ plan.uses.T
    # A logistic loss on each contest. This is `expit`, but several times as fast.
    pull = plan.contests * (0.5 + 0.5 * np.tanh((totals[:, None] - totals[:, :, None]) / 2))
    of_totals = pull.sum(axis=1) - pull.sum(axis=2)
    # Beating another text's shuffles too is what lets scores be compared across texts.
    across = expit(np.roll(totals, 1, axis=0)[:, plan.shuffled] - totals[:, :1])
    across *= _ACROSS_TEXTS / len(plan.shuffled)
    of_totals[:, 0] -= across.sum(axis=1)
    of_totals[:, plan.shuffled] += np.roll(across, -1, axis=0)
    of_values, of_ends = np.hsplit(of_totals @ plan.uses / WINDOWS_A_STEP, [values.shape[1]])
    links = np.tile(plan.links, WINDOWS_A_STEP)
    of_links = -links * expit(-np.sign(links) * judged.values[:, LINK]) / WINDOWS_A_STEP
    of_values = np.column_stack([of_values.reshape(-1, N_HEADS), of_links])
    return network.gradients(judged, of_values, of_ends.reshape(-1, 2))


def _batches(
    passages: Sequence[TrainingText], rng: np.random.Generator
) -> Iterator[tuple[list[str], _Plan]]:
    """Windows of one size, each followed by intruders and a near copy of one sentence."""
    lengths = np.array([len(passage.sentences) for passage in passages])
    mass = lengths * np.array([passage.weight for passage in passages])
    opens = np.array([passage.opens for passage in passages])
    while True:
        n = int(min(rng.choice(_WINDOW_SIZES), rng.choice(lengths, 8).max()))
        opening = bool(rng.random() < _OPENING_SHARE and (opens & (lengths >= n)).any())
        odds = mass * (lengths >= n) * (opens if opening else 1)
        chosen = rng.choice(len(passages), WINDOWS_A_STEP, p=odds / odds.sum())
        variant = int(rng.integers(_PLANS))
        sentences: list[str] = []
        draws = rng.random((len(chosen), 2 + _INTRUDERS)).tolist()
        for index, (place, lower, *others) in zip(chosen.tolist(), draws, strict=True):
            own = passages[index].sentences
            start = 0 if opening else int(place * (len(own) - n + 1))
            window = [*own[start : start + n]]
            for distance, other in enumerate(others, start=1):  # as a rule, texts of the same kind
                neighbour = passages[(index - distance) % len(passages)].sentences
                window.append(neighbour[int(other * len(neighbour))])
            window.append(near_copy(window[variant % n], window[variant % n - 1], rng))
            sentences += map(str.lower, window) if lower < _LOWER_CASE_SHARE else window
        yield sentences, _plan(n, opening, variant)


def _corruptions(n: int, opens: bool, variant: int) -> list[Corruption]:
    """The usual ones, and two that a corpus filter meets: unrelated sentences, and a loop."""
    rng, intruders = np.random.default_rng(variant), list(range(n, n + _INTRUDERS))
    pool = Pool(n, intruders, echoes={n + _INTRUDERS: variant % n}, opens=opens, closes=False)
    jumbles = (rng.permutation([own, *intruders])[:n] for own in rng.integers(n, size=4))
    return [
        *corrupt(pool, rng, _SHUFFLES),
        *(Corruption("jumble", tuple(order.tolist()), SHUFFLED) for order in jumbles),
        Corruption("loop", (int(rng.integers(n)),) * n, SHUFFLED),
    ]


@cache
def _plan(n: int, opens: bool, variant: int) -> _Plan:
    corruptions, size = _corruptions(n, opens, variant), n + _INTRUDERS + 1
    pairs = np.zeros((len(corruptions), size, size, N_HEADS))
    ends = np.zeros((len(corruptions), size, 2))
    for row, corruption in enumerate(corruptions):
        order = np.array(corruption.order)
        share = (n - 1) / max(len(order) - 1, 1)  # a score is a mean over links
        first, second = band(np.array([len(order)]))
        np.add.at(pairs[row], (order[first], order[second], head_of(second - first)), share)
        ends[row, order[[0, -1]], [0, 1]] = share
    left, right = np.nonzero(pairs.any(axis=(0, 3)))
    uses = np.hstack([a.reshape(len(corruptions), -1) for a in (pairs[:, left, right], ends)])
    ranks = np.array([corruption.rank for corruption in corruptions])
    contests = (ranks[:, None] < ranks) * 1.0
    contests[0] = 0
    contests *= _AMONG_DAMAGE / max(contests.sum(), 1)
    # In the shortest windows, every shuffle is also a lesser damage.
    worst = np.array(
        [c.rank == SHUFFLED or (n < 4 and sorted(c.order) == [*range(n)]) for c in corruptions]
    )
    worst[0] = False
    contests[0, 1:] = np.where(worst, 1 / worst.sum(), _AGAINST_DAMAGE / (~worst).sum())[1:]
    adjacent = (right == left + 1) & (right < n)
    links = _NEIGHBOURS * np.where(adjacent, 1 / adjacent.sum(), -1 / (~adjacent).sum())
    single = partial(np.asarray, dtype=np.float32)
    return _Plan(left, right, single(uses), single(contests), np.flatnonzero(worst), single(links))
