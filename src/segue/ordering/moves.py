"""The small changes of order that a writer could be asked to make."""

from segue.core.results import Move

_BLOCK_SIZES = (1, 2, 3)


def moves_within(n: int) -> list[Move]:
    """Every distinct move. One block passing another is told as a move of the shorter."""
    return [
        Move(sentence=start, length=length, to=to, gain=0.0)
        for length in _BLOCK_SIZES
        for start in range(n - length + 1)
        for to in range(n - length + 1)
        if to - start >= length or start - to > length
    ]
