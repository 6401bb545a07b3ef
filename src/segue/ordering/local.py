"""Local search: lift out a block of sentences, and put it back where it fits best."""

from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from segue.core.arrays import TIE, Floats, Ints
from segue.core.order_tables import Tables
from segue.progress import steps

_BLOCK_SIZES = (1, 2, 3)
_SWEEP_WORK = 1200  # sentences, over all sweeps
_WEAK_LINKS = 7
_EDGE = -1


def improve(tables: Tables, order: Ints) -> Ints:
    """An order at least as good, which as a rule no move of a short block can better."""
    n = len(order)
    short = [(at, at + size) for size in _BLOCK_SIZES if size < n for at in range(n - size + 1)]
    for _ in range(max(2, _SWEEP_WORK // n)):
        settled = True
        for start, stop in steps([*_between_weak_links(tables, order), *short]):
            block, rest = order[start:stop], np.concatenate([order[:start], order[stop:]])
            gains = insertion_gains(tables, rest, block)
            slot = int(gains.argmax())
            if gains[slot] > gains[start] + TIE:
                order, settled = np.concatenate([rest[:slot], block, rest[slot:]]), False
        if settled:
            break
    return order


def _between_weak_links(tables: Tables, order: Ints) -> list[tuple[int, int]]:
    """A beam that skips a stretch of text tacks it on later, and leaves weak links at its ends."""
    weakest = np.argsort(tables.follows[order[:-1], order[1:]], kind="stable")[:_WEAK_LINKS]
    cuts = sorted([0, *(weakest + 1).tolist(), len(order)])
    return [(start, stop) for start, stop in combinations(cuts, 2) if stop - start < len(order)]


def insertion_gains(tables: Tables, rest: Ints, block: Ints) -> Floats:
    """The total with `block` in each slot of `rest`, less a constant."""
    into = np.concatenate([[tables.opens[block[0]]], tables.follows[rest, block[0]]])
    out_of = np.concatenate([tables.follows[block[-1], rest], [tables.closes[block[-1]]]])
    broken = np.concatenate(
        [[tables.opens[rest[0]]], tables.follows[rest[:-1], rest[1:]], [tables.closes[rest[-1]]]]
    )
    passed = tables.before[:, block].sum(axis=1) - tables.before[block].sum(axis=0)
    gains = into + out_of - broken + np.concatenate([[0], np.cumsum(passed[rest])])
    for length, values in tables.runs:
        edge = np.full(length - 1, _EDGE)
        around = sliding_window_view(np.concatenate([edge, rest, edge]), 2 * len(edge))
        left, right = np.hsplit(around, 2)
        ends = np.delete(block, slice(len(edge), -len(edge)))  # the middle adds alike in every slot
        filled = np.hstack([left, np.tile(ends, (len(around), 1)), right])
        made, lost = (sliding_window_view(rows, length, axis=1) for rows in (filled, around))
        windows = np.concatenate([made, lost], axis=1)
        inside = (windows != _EDGE).all(axis=-1)
        worth = np.zeros(inside.shape)
        worth[inside] = values(windows[inside])
        gains += worth[:, : made.shape[1]].sum(axis=1) - worth[:, made.shape[1] :].sum(axis=1)
    return gains
