"""Some of a file's records, by their numbers."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def picked(numbered: Iterable[tuple[int, T]], numbers: Iterable[int]) -> Iterator[tuple[int, T]]:
    """Both rise. Nothing is read beyond the last of `numbers`."""
    items, found = iter(numbered), None
    for wanted in numbers:
        while found is None or found[0] < wanted:
            if (found := next(items, None)) is None:
                return
        if found[0] == wanted:
            yield found
