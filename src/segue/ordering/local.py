"""Local search: lift out a few neighbouring sentences, and put them back where they fit best."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from segue.arrays import TIE, Floats, Ints
from segue.features.tables import Tables

_BLOCK_SIZES = (1, 2, 3)
_SWEEP_WORK = 1200  # sentences, over all sweeps
_EDGE = -1


def improve(tables: Tables, order: Ints) -> Ints:
    """An order at least as good, which as a rule no move of a short block can better."""
    n = len(order)
    for _ in range(max(2, _SWEEP_WORK // n)):
        settled = True
        for size in _BLOCK_SIZES:
            for start in range(n - size + 1 if size < n else 0):
                block = order[start : start + size]
                rest = np.concatenate([order[:start], order[start + size :]])
                gains = insertion_gains(tables, rest, block)
                slot = int(gains.argmax())
                if gains[slot] > gains[start] + TIE:
                    order, settled = np.concatenate([rest[:slot], block, rest[slot:]]), False
        if settled:
            break
    return order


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
        filled = np.hstack([left, np.tile(block, (len(around), 1)), right])
        made, lost = (sliding_window_view(rows, length, axis=1) for rows in (filled, around))
        windows = np.concatenate([made, lost], axis=1)
        inside = (windows != _EDGE).all(axis=-1)
        worth = np.zeros(inside.shape)
        worth[inside] = values(windows[inside])
        gains += worth[:, : made.shape[1]].sum(axis=1) - worth[:, made.shape[1] :].sum(axis=1)
    return gains
