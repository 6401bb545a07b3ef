"""The layout of plain text: which stretches are prose, and where paragraphs begin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LINE = re.compile(r"([^\r\n\f\x85\u2028\u2029]*)(?:\r*\n|[\r\f\x85\u2028\u2029]|$)")
_CONTENT = re.compile(r"[^\s\ufeff\u200b](?:.*[^\s\ufeff\u200b])?")
_BULLET = re.compile(r"[-*+\u2013\u2022\u2023\u25aa\u25cf\u25e6\u00b7\uf0b7]\s+(?=\S)")
_NUMBER = re.compile(r"\(?(\d{1,3}|[a-z])[.)]\s+(?=\S)")
_HASH_HEADING = re.compile(r"#{1,6}\s")
_RULE = re.compile(r"[-=_*~#\s]{3,}")
_CLOSERS = "\"')]*_`\u2019\u201d\u201c\u00bb\u00ab \u00a0"
_STOPS = tuple(".!?\u2026\u3002\uff01\uff1f")
_PAUSES = tuple(",;:-\u2013\u2014")
_MAX_HEADING_WORDS = 14
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 120


class Passage(NamedTuple):
    """A stretch of prose that no sentence runs out of."""

    start: int
    end: int
    paragraph: int


class _Line(NamedTuple):
    start: int
    end: int
    text: str


def find_passages(text: str) -> list[Passage]:
    """Join wrapped lines, part list items, and leave headings out."""
    blocks = list(_blocks(text))
    punctuated = any(_ends_sentence(line.text) for block in blocks for line in block)
    passages: list[Passage] = []
    paragraph = -1
    numbered = [False, *(bool(_NUMBER.match(block[0].text)) for block in blocks), False]
    for index, block in enumerate(blocks):
        # "1. Methods" alone is a heading, but next to "2. ..." it is an item.
        in_spaced_list = numbered[index + 1] and (numbered[index] or numbered[index + 2])
        if punctuated and not in_spaced_list:
            block = _without_headings(block, is_last=index == len(blocks) - 1)
        line_is_paragraph = _has_one_paragraph_a_line(block)
        for position, (start, end, is_item) in enumerate(_stretches(block, line_is_paragraph)):
            # A list belongs to the paragraph before it, however its items are spaced.
            if paragraph < 0 or (not is_item and (position == 0 or line_is_paragraph)):
                paragraph += 1
            passages.append(Passage(start, end, paragraph))
    return passages


def find_lines(text: str) -> list[tuple[int, int]]:
    """The span of each line that is not blank."""
    spans = (_CONTENT.search(text, *line.span(1)) for line in _LINE.finditer(text))
    return [content.span() for content in spans if content]


def _blocks(text: str) -> Iterator[list[_Line]]:
    """Runs of lines between blank lines, rules and marked headings."""
    block: list[_Line] = []
    for line in _LINE.finditer(text):
        content = _CONTENT.search(text, *line.span(1))
        if content and not _RULE.fullmatch(content[0]) and not _HASH_HEADING.match(content[0]):
            block.append(_Line(*content.span(), content[0]))
        elif block:
            yield block
            block = []
    if block:
        yield block


def _ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(_STOPS)


def _without_headings(block: list[_Line], is_last: bool) -> list[_Line]:
    width = max(len(line.text) for line in block)
    numbered = sum(bool(_NUMBER.match(line.text)) for line in block)
    kept: list[_Line] = []
    for index, line in enumerate(block):
        following = block[index + 1].text if index + 1 < len(block) else None
        is_item = _BULLET.match(line.text) or (numbered > 1 and _NUMBER.match(line.text))
        may_head = (not kept or _ends_sentence(kept[-1].text)) and not is_item
        if following is None:
            stands_apart = not kept and not is_last
        else:
            stands_apart = _breaks_early(line.text, following, width)
        if not (may_head and stands_apart and _looks_like_heading(line.text)):
            kept.append(line)
    return kept


def _breaks_early(line: str, following: str, width: int) -> bool:
    """Wrapping cannot explain this line break, since the next word had room."""
    room = 0.85 * width - len(line) - len(following.split(maxsplit=1)[0])
    return width >= _NARROWEST_WRAP and room > 1 and not following[0].islower()


def _looks_like_heading(line: str) -> bool:
    is_short = len(line.split(maxsplit=_MAX_HEADING_WORDS)) <= _MAX_HEADING_WORDS
    return is_short and not line.rstrip(_CLOSERS).endswith(_STOPS + _PAUSES)


def _has_one_paragraph_a_line(block: list[_Line]) -> bool:
    """Word processors save each paragraph as one long line, with no blank line between."""
    return (
        len(block) > 1
        and all(_ends_sentence(line.text) or line.text.endswith(":") for line in block[:-1])
        and any(len(line.text) > _WIDEST_WRAP for line in block)
        and 2 * sum(bool(re.search(r"[a-z]{3}[.!?]\s+[A-Z]", line.text)) for line in block)
        >= len(block)
    )


def _stretches(block: list[_Line], line_is_paragraph: bool) -> list[tuple[int, int, bool]]:
    """Spans of running text or single list items, the markers left out."""
    stretches: list[tuple[int, int, bool]] = []
    previous = ""
    for line in block:
        marker = _BULLET.match(line.text) or _NUMBER.match(line.text)
        in_list = bool(stretches) and stretches[-1][2]
        # A wrap can put "- " or "12. " at the start of a line in mid-sentence.
        after_break = not previous or _ends_sentence(previous) or previous.endswith(":")
        if marker and (in_list or after_break or _opens_list(marker[0], block)):
            stretches.append((line.start + marker.end(), line.end, True))
        elif not stretches or line_is_paragraph:
            stretches.append((line.start, line.end, False))
        else:
            stretches[-1] = (stretches[-1][0], line.end, in_list)
        previous = line.text
    return stretches


def _opens_list(marker: str, block: list[_Line]) -> bool:
    marker = marker.strip()
    sibling = marker.replace("1", "2").replace("a", "b")
    if sibling == marker and not _BULLET.match(marker + " x"):
        return False
    matches = sum(line.text.startswith(sibling) for line in block)
    return matches > (sibling == marker)
