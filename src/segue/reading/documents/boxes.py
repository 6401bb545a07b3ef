"""Admonitions, tabs and conditions that are marked by a pair of tags, and not by nesting."""

import re
from dataclasses import replace

from segue.core.blocks import Block
from segue.reading.documents.nesting import Nesting

_TAG = re.compile(
    r"^[ \t>]*(?P<fence>:::+|///)(?P<title>[ \t]*[^\s:/])?"
    r"|(?:<|\{\{[<%] *)(?P<slash>/ *)?(?P<element>(?>[\w.-]+))(?![^<>{}]*/>)"
    r"|\{%-? *(?P<end>end)?(?P<statement>\w+)",
    re.MULTILINE,
)
_CLOSER = re.compile(r"(?:</|\{\{[<%] */ *|\{%-? *end)([\w.-]+)")
_NO_BOXES = frozenset("p br li ul ol a b i em strong span code blockquote".split())  # noqa: SIM905
_BRANCHES = ("else", "elif", "elsif", "when")
_CONDITION = re.compile(r"\{%-? *(?:if|unless|for|case|when|el\w+|end\w+)\b|\{\{[<%] */")


class Tags:
    def __init__(self, source: str, nesting: Nesting) -> None:
        self._nesting = nesting
        self._paired = set(_CLOSER.findall(source)) - _NO_BOXES

    def follow(self, markup: str) -> None:
        """Opens and closes the boxes that it marks."""
        for tag in _TAG.finditer(markup):
            name = tag["fence"] or tag["element"] or tag["statement"]
            if tag["slash"] or tag["end"] or (tag["fence"] and not tag["title"]):
                self._nesting.close_box(name)
            elif tag["statement"] in _BRANCHES:
                self._nesting.next_box()
            elif tag["fence"] or name in self._paired:
                self._nesting.open_box(name)


def whole_if_conditional(block: Block, markup: str, nesting: Nesting) -> Block:
    """A paragraph with a template's condition in it stays as it is, or the tags could be parted."""
    return kept_whole(block, nesting) if _CONDITION.search(markup) else block


def kept_whole(block: Block, nesting: Nesting) -> Block:
    """No sentence moves within it, into it or out of it."""
    return replace(block, box=nesting.new_box(), styled=((0, len(block.text)),), fixable=False)
