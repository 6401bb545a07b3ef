"""What two sentences share, word piece by word piece: the part of a link that vectors blur."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats, Ints

N_OVERLAP_FEATURES = 12
_RARE_ABOVE = 0.55  # inverse frequency, scaled to [0, 1]
CONTENT_ABOVE = 0.3
_EDGE_PIECES = 6
_NEARBY_SENTENCES = 4


class _Bags:
    """A set of integers for each sentence, stored so that many pairs intersect at once."""

    def __init__(self, owners: Ints, items: Ints, n: int) -> None:
        self._span = int(items.max()) + 1
        self._keys, self.entry_of = np.unique(owners * self._span + items, return_inverse=True)
        self.owners, self.items = np.divmod(self._keys, self._span)
        self.sizes = np.bincount(self.owners, minlength=n)
        self._starts = np.cumsum(self.sizes) - self.sizes

    def shared(self, pairs: Ints) -> tuple[Ints, Ints, Ints]:
        """For each item that a pair shares: the pair, and the item's entry on either side."""
        sizes = self.sizes[pairs[:, 0]]
        pair = np.repeat(np.arange(len(pairs)), sizes)
        left = np.arange(len(pair)) + (self._starts[pairs[:, 0]] - np.cumsum(sizes) + sizes)[pair]
        wanted = pairs[pair, 1] * self._span + self.items[left]
        right = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        found = self._keys[right] == wanted
        return pair[found], left[found], right[found]


class Overlap:
    """Each pair's features come from its two sentences alone."""

    def __init__(
        self, pieces: Sequence[Ints], rarity: Floats, definite: Sequence[int] = ()
    ) -> None:
        """`definite` are the pieces that mark a known thing, such as "the" and "this"."""
        n = len(pieces)
        lengths = np.array([len(ids) for ids in pieces])
        flat = np.concatenate(pieces)
        owner = np.repeat(np.arange(n), lengths)
        position = np.arange(len(flat)) - (np.cumsum(lengths) - lengths)[owner]
        inner = position > 0
        self._words = _Bags(owner, flat, n)
        self._bigrams = _Bags(owner[inner], (np.roll(flat, 1) * len(rarity) + flat)[inner], n)
        self._rarity = rarity[self._words.items].astype(np.float64)
        self._content = np.where(self._rarity > CONTENT_ABOVE, self._rarity, 0)
        self._mass = np.bincount(self._words.owners, self._content, n) + 0.5
        marks = np.isin(flat, definite)
        places = (
            position < _EDGE_PIECES,
            position >= lengths[owner] - _EDGE_PIECES,
            (np.roll(marks, 1) & inner) | (np.roll(marks, 2) & (position > 1)),
        )
        self._in_place = [np.bincount(self._words.entry_of, place) > 0 for place in places]

    def features(self, pairs: Ints) -> tuple[Floats, Floats]:
        """The heads' input, and how much of the later sentence's words and bigrams is repeated."""
        pair, left, right = self._words.shared(pairs)

        def total(values: Floats) -> Floats:
            return np.bincount(pair, values, len(pairs)).astype(np.float64)

        content, rarity = self._content[left], self._rarity[left]
        shared = total(content)
        bigrams = np.bincount(self._bigrams.shared(pairs)[0], minlength=len(pairs))
        counts = [
            shared,
            total(1.0 * (rarity > _RARE_ABOVE)),
            total(0.25 * (rarity <= CONTENT_ABOVE)),
            bigrams,
            *(total(content * place[side]) for place in self._in_place for side in (right, left)),
        ]
        shares = shared[:, None] / self._mass[pairs]
        repeated = np.column_stack([shares[:, 1], bigrams / (self._bigrams.sizes[pairs[:, 1]] + 1)])
        return np.column_stack([*map(np.log1p, counts), 2 * shares]), repeated


def recycled_shares(pieces: Sequence[Ints], size: int = 3) -> Floats:
    """For each sentence, the share of its runs of `size` pieces that the text uses again.

    In a text of over five sentences a use elsewhere counts for less, or length would be a fault.
    """
    runs = [
        list(zip(*(ids[1 + k : -1].tolist() for k in range(size)), strict=False)) for ids in pieces
    ]
    uses = Counter(run for own in runs for run in own)
    nearby = min(1, _NEARBY_SENTENCES / max(len(pieces) - 1, 1))
    return np.array(
        [sum(min(1, (uses[run] - 1) * nearby) for run in own) / max(len(own), 1) for own in runs]
    )
