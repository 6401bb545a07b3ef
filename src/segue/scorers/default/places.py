"""The places that a document's structure gives its sentences. An order fills them."""

from enum import StrEnum
from typing import NamedTuple

from segue.core.document import Document

_LONGEST_HEADING = 120


class Joint(StrEnum):
    """What stands between a sentence and the one that it continues."""

    NOTHING = "nothing"
    PARAGRAPH = "new paragraph"
    HEADING = "new section"
    ITEM = "list"
    OPAQUE = "code or table"


class Place(NamedTuple):
    parent: int
    """The place that it continues, or -1. Unnumbered items all continue their lead-in."""
    joint: Joint = Joint.NOTHING
    cue: str = ""
    """What the language model is shown of the structure, just before the sentence."""


def plain_places(count: int) -> list[Place]:
    return [Place(at - 1) for at in range(count)]
