"""Where a reader stands among lists, quotations and sections."""

from dataclasses import dataclass, field

from segue.core.blocks import Block, Kind
from segue.core.errors import SegueError
from segue.core.limits import MAX_MARKUP_CHARACTERS, MAX_NESTING


@dataclass
class _List:
    numbered: bool
    has_prose: bool = False
    """Whether its current item has had a paragraph."""


@dataclass
class Nesting:
    quotes: int = 0
    level: int = 0
    """Of the last heading that was marked as one."""
    _lists: list[_List] = field(default_factory=list)

    @property
    def depth(self) -> int:
        return len(self._lists)

    def open_list(self, numbered: bool) -> None:
        self._lists.append(_List(numbered))

    def close_list(self) -> None:
        del self._lists[-1:]

    def open_item(self) -> None:
        if self._lists:
            self._lists[-1].has_prose = False

    def heading(self, level: int) -> Block:
        self.level = level
        return Block("", Kind.HEADING, level, self.depth)

    def prose(self) -> Block:
        """An empty block of the kind that a paragraph is here."""
        if not self._lists:
            return Block("", Kind.QUOTE if self.quotes else Kind.PARAGRAPH)
        own = self._lists[-1]
        continues, own.has_prose = own.has_prose, True
        return Block("", Kind.ITEM, 0, self.depth, own.numbered, continues)


def too_deep(limit: int = MAX_NESTING) -> SegueError:
    return SegueError(f"the text is nested over the limit of {limit:,} levels")


def check_size(source: str) -> None:
    if len(source) > MAX_MARKUP_CHARACTERS:
        raise SegueError(f"the text is over the limit of {MAX_MARKUP_CHARACTERS:,} characters")
