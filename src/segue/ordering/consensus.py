"""The order with the best expected Kendall's tau, where tables are log odds of orders.

The single likeliest order can put a well-linked half of a text on the wrong side of the other
half. Agreeing with as many likely orders as possible is safer.
"""

from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats
from segue.core.order_tables import Tables
from segue.ordering.beam import beam_search
from segue.progress import steps

EXACT_UP_TO = 13
LINK_WEIGHT = 0.5
"""What a likely link counts beside a likely precedence. It keeps neighbours together."""
_CHAINS, _SWEEPS, _SAMPLING_WORK = 48, 40, 4000


class Marginals(NamedTuple):
    before: Floats
    """[i, j]: the probability that i comes anywhere before j."""
    follows: Floats
    """[i, j]: the probability that j comes directly after i."""
    log_total: float
    """The log of the odds summed over all orders, with `before` taken as a margin."""


def consensus_tables(tables: Tables) -> Tables:
    """Tables whose best order shares the most precedences and links with the likely orders."""
    exact = len(tables) <= EXACT_UP_TO
    before, follows = exact_marginals(tables)[:2] if exact else sampled_marginals(tables)
    return Tables.of(len(tables), before=before, follows=LINK_WEIGHT * follows)


def exact_marginals(tables: Tables) -> Marginals:
    """Sums over all orders, by way of subsets."""
    n = len(tables)
    bit = 1 << np.arange(n)
    subsets = np.arange(1 << n)
    members = (subsets[:, None] & bit) > 0
    layers = [subsets[members.sum(axis=1) == size] for size in range(n + 1)]
    margin = (tables.before - tables.before.T) / 2
    entering = members @ margin  # [s, j]: what j earns by coming after all of s
    shift = tables.follows.max()
    link = np.exp(np.maximum(tables.follows - shift, -300))

    def through(logs: Floats, table: Floats) -> Floats:
        top = logs.max(axis=1, keepdims=True)
        return np.log(np.exp(logs - top) @ table) + top + shift

    # [s, j]: s is placed and ends in j. `forward` covers s, and `backward` all the rest.
    forward, backward = np.full((2, 1 << n, n), -np.inf)
    forward[bit, np.arange(n)], backward[-1] = tables.opens, tables.closes
    for layer in layers[1:-1]:
        rows, added = np.nonzero(~members[layer])
        arriving = through(forward[layer], link) + entering[layer]
        forward[layer[rows] | bit[added], added] = arriving[rows, added]
    evidence = np.logaddexp.reduce(forward[-1] + tables.closes)
    follows = np.zeros((n, n))
    for layer in layers[-2:0:-1]:
        onward = backward[layer[:, None] | bit, np.arange(n)] + entering[layer]
        onward[members[layer]] = -np.inf
        backward[layer] = through(onward, link.T)
        top = onward.max(axis=1, keepdims=True)
        follows += np.exp(forward[layer] + top + shift - evidence).T @ np.exp(onward - top) * link
    before = members.T @ np.exp(forward + backward - evidence)
    np.fill_diagonal(before, 0)
    return Marginals(before, follows, float(evidence))


def sampled_marginals(tables: Tables) -> tuple[Floats, Floats]:
    """The same by Gibbs sampling: cut a block out of each chain, and draw its new slot."""
    n = len(tables)
    rng = np.random.default_rng(0)
    starts = beam_search(tables, _CHAINS)
    orders = starts[np.arange(_CHAINS) % len(starts)]
    links = np.block([[tables.follows, tables.closes[:, None]], [tables.opens, np.zeros(1)]])
    margin = tables.before - tables.before.T
    chains, edge, places = np.arange(_CHAINS)[:, None], np.full((_CHAINS, 1), n), np.arange(n)
    before, follows, samples = np.zeros((n, n)), np.zeros((n, n)), 0
    draws = min(_SWEEPS * n, _SAMPLING_WORK)
    for draw in steps(range(draws)):
        size = min(n - 1, int(rng.geometric(0.3)))
        start = rng.integers(n - size + 1, size=(_CHAINS, 1))
        block = orders[chains, start + places[:size]]
        rest = orders[chains, places[:-size] + size * (places[:-size] >= start)]
        left, right = np.hstack([edge, rest]), np.hstack([rest, edge])
        gains = links[left, block[:, :1]] + links[block[:, -1:], right] - links[left, right]
        gains[:, 1:] -= np.cumsum(margin[block].sum(axis=1)[chains, rest], axis=1)
        slot = (gains + rng.gumbel(size=gains.shape)).argmax(axis=1)[:, None]
        source = np.where(places < slot + size, places - slot + n - size, places - size)
        orders = np.hstack([rest, block])[chains, np.where(places < slot, places, source)]
        if draw >= draws // 4 and draw % max(4, n // 4) == 0:
            position = orders.argsort(axis=1)
            before += (position[:, :, None] < position[:, None, :]).sum(axis=0)
            np.add.at(follows, (orders[:, :-1], orders[:, 1:]), 1)
            samples += _CHAINS
    return before / samples, follows / samples
