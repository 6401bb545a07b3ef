"""Tables that do not depend on the order, so that the total of any order is a sum of look-ups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from segue.core.arrays import Floats, Ints

_DENSE_KEYS = 1 << 18


class Runs(NamedTuple):
    """What `length` sentences in a row add. Computed when asked for, never stored whole."""

    length: int
    values: Callable[[Ints], Floats]
    """Rows of `length` sentence indices -> one value for each row."""


@dataclass(frozen=True)
class Tables:
    opens: Floats
    closes: Floats
    follows: Floats
    """[i, j]: j comes directly after i."""
    before: Floats
    """[i, j]: i comes anywhere before j."""
    runs: tuple[Runs, ...] = ()

    @classmethod
    def of(cls, n: int, runs: tuple[Runs, ...] = (), **parts: Floats) -> "Tables":
        """Tables for n sentences, zero but for the parts given."""
        zero = cls(np.zeros(n), np.zeros(n), np.zeros((n, n)), np.zeros((n, n)))
        return replace(zero, runs=runs, **parts)

    def __len__(self) -> int:
        return len(self.opens)

    def __add__(self, other: "Tables") -> "Tables":
        return Tables(
            self.opens + other.opens,
            self.closes + other.closes,
            self.follows + other.follows,
            self.before + other.before,
            self.runs + other.runs,
        )

    def totals(self, orders: Ints) -> Floats:
        """The score of each row of `orders`."""
        total = self.opens[orders[:, 0]] + self.closes[orders[:, -1]]
        total = total + self.follows[orders[:, :-1], orders[:, 1:]].sum(axis=1)
        if self.before.any():
            for gap in range(1, orders.shape[1]):
                total += self.before[orders[:, :-gap], orders[:, gap:]].sum(axis=1)
        for length, values in self.runs:
            if orders.shape[1] >= length:
                windows, where = distinct_windows(orders, length)
                total += values(windows)[where].sum(axis=1)
        return total

    def grouped(self, groups: Sequence[Sequence[int]]) -> "Tables":
        """Tables over groups of sentences that stay together, without the longer runs."""
        firsts, lasts = [group[0] for group in groups], [group[-1] for group in groups]
        member = np.zeros((len(groups), len(self)))
        for row, group in enumerate(groups):
            member[row, list(group)] = 1
        return Tables(
            self.opens[firsts],
            self.closes[lasts],
            self.follows[np.ix_(lasts, firsts)],
            member @ self.before @ member.T,
        )


def all_pairs(n: int) -> Ints:
    """Every (i, j), so that one value for each reshapes to an n by n table."""
    return np.indices((n, n)).reshape(2, -1).T


def distinct_windows(orders: Ints, length: int) -> tuple[Ints, Ints]:
    """The distinct runs of `length` sentences in `orders`, and which one stands at each place."""
    windows = sliding_window_view(orders, length, axis=1)
    n = int(orders.max()) + 1
    if n**length >= 2**62:
        distinct, where = np.unique(windows.reshape(-1, length), axis=0, return_inverse=True)
        return distinct, where.reshape(windows.shape[:2])
    keys = windows[..., 0].astype(np.int64)
    for place in range(1, length):
        keys = keys * n + windows[..., place]
    if n**length <= min(_DENSE_KEYS, 8 * keys.size):  # counting beats sorting
        seen = np.bincount(keys.ravel()) > 0
        distinct, where = np.flatnonzero(seen), (np.cumsum(seen) - 1)[keys]
    else:
        distinct, where = np.unique(keys, return_inverse=True)
    return np.stack(np.unravel_index(distinct, (n,) * length), axis=1), where.reshape(keys.shape)
