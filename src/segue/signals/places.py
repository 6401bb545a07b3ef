"""The places that a document's structure gives its sentences. An order fills them."""

from enum import StrEnum
from typing import NamedTuple

from segue.annotation.normalise import normalise
from segue.core.blocks import Block, Kind
from segue.core.document import Document

_LONGEST_CUE = 120  # characters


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


def places_of(document: Document) -> list[Place]:
    places: list[Place] = []
    first_items: dict[int, Place] = {}  # of the unnumbered lists that are open, by depth
    for at in range(len(document)):
        block, between = document.block_of(at), document.blocks_before(at)
        place = _after(document, at, between)
        depth = min(each.depth for each in (*between, block))
        first_items = {d: first for d, first in first_items.items() if d <= depth}
        if _starts_item(document, at):
            joint = Joint.HEADING if place.joint == Joint.HEADING else Joint.ITEM
            place = Place(place.parent, joint, place.cue + "\n-")
            if block.numbered:
                first_items.pop(block.depth, None)
            else:
                place = first_items.setdefault(block.depth, place)
        places.append(place)
    return places


def _starts_item(document: Document, at: int) -> bool:
    block = document.block_of(at)
    is_new = at == 0 or document.sentences[at - 1].block != document.sentences[at].block
    return is_new and block.kind == Kind.ITEM and not block.continues


def _after(document: Document, at: int, between: tuple[Block, ...]) -> Place:
    if headings := [block.text for block in between if block.kind == Kind.HEADING]:
        return Place(at - 1, Joint.HEADING, f"\n\n{_brief(' - '.join(headings)).rstrip(':')}:")
    if any(block.kind == Kind.RULE for block in between):
        return Place(at - 1, Joint.HEADING)
    if opaque := [block.text for block in between if block.is_opaque]:
        return Place(at - 1, Joint.OPAQUE, f" `{_brief(opaque[-1])}`.")
    if at and document.block_of(at - 1).depth > document.block_of(at).depth:
        return Place(at - 1, Joint.ITEM)
    if at and document.sentences[at - 1].paragraph != document.sentences[at].paragraph:
        return Place(at - 1, Joint.PARAGRAPH)
    return Place(at - 1)


def _brief(text: str) -> str:
    return normalise(text[: 4 * _LONGEST_CUE])[:_LONGEST_CUE]
