"""Where a reader stands among lists, quotations, boxes and sections."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from segue.core.blocks import Block, Kind
from segue.core.errors import LimitError, SegueError
from segue.core.limits import MAX_MARKUP_CHARACTERS, MAX_NESTING


@dataclass
class _List:
    numbered: bool
    number: int = 0
    has_prose: bool = False
    """Whether its current item has had a paragraph."""


@dataclass
class Nesting:
    quotes: int = 0
    level: int = 0
    """Of the last heading that was marked as one."""
    _lists: list[_List] = field(default_factory=list)
    _boxes: list[tuple[str, int]] = field(default_factory=list)
    _boxes_made: int = 0

    @property
    def depth(self) -> int:
        return len(self._lists)

    def open_list(self, numbered: bool, first: int = 1) -> None:
        self._lists.append(_List(numbered, first - 1))

    def close_list(self) -> None:
        del self._lists[-1:]

    def open_item(self, typed: str = "") -> None:
        """`typed` is its number in the source, if it has one there."""
        for own in self._lists[-1:]:
            own.has_prose, own.number = False, as_number(typed, own.number + 1)

    def new_box(self) -> int:
        self._boxes_made += 1
        return self._boxes_made

    def open_box(self, name: str) -> None:
        del self._boxes[:-MAX_NESTING]  # tags that never close must not make each search longer
        self._boxes.append((name, self.new_box()))

    def close_box(self, name: str) -> None:
        """With any that were left open inside it."""
        if found := [at for at, (own, _) in enumerate(self._boxes) if own == name]:
            del self._boxes[found[-1] :]

    def next_box(self) -> None:
        """Another branch of the one that is open."""
        self._boxes[-1:] = [(name, self.new_box()) for name, _ in self._boxes[-1:]]

    def heading(self, level: int) -> Block:
        self.level = level
        return Block("", Kind.HEADING, level, self.depth)

    def prose(self) -> Block:
        """An empty block of the kind that a paragraph is here."""
        box = self._boxes[-1][1] if self._boxes else 0
        if not self._lists:
            return Block("", Kind.QUOTE if self.quotes else Kind.PARAGRAPH, box=box)
        own = self._lists[-1]
        continues, own.has_prose = own.has_prose, True
        number = own.number if own.numbered else None
        return Block("", Kind.ITEM, 0, self.depth, own.numbered, continues, box=box, number=number)


def as_number(typed: str, default: int) -> int:
    return int(typed) if typed.isdecimal() and len(typed) < 10 else default


def too_deep(limit: int = MAX_NESTING) -> SegueError:
    return LimitError(f"the text is nested over the limit of {limit:,} levels")


@contextmanager
def naming(file: str) -> Iterator[None]:
    """A parser's errors speak of "the text", which is here a file."""
    try:
        yield
    except SegueError as error:
        raise type(error)(str(error).replace("the text", file, 1)) from None


def check_size(source: str) -> None:
    if len(source) > MAX_MARKUP_CHARACTERS:
        raise LimitError(f"the text is over the limit of {MAX_MARKUP_CHARACTERS:,} characters")
