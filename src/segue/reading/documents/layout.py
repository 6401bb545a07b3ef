"""Plain text, which marks nothing: its blocks are told from how its lines are laid out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from segue.core.blocks import HARD_STOP, Block, Kind, Span
from segue.progress import steps
from segue.reading.line_breaks import OTHER_STOPS, ends_without_stop, runs_on, word_count

BULLET = re.compile(r"[-*+\u2013\u2022\u2023\u25aa\u25cf\u25e6\u00b7\uf0b7]\s+(?=\S)")
NUMBER = re.compile(r"\(?(\d{1,3}|[a-z])[.)]\s+(?=\S)")
EMOJI = "\u2190-\u21ff\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d"
RAISED_DIGITS = "\u00b9\u00b2\u00b3\u2070\u2074-\u2079"

# Files converted twice end their lines in \r\r\n.
_LINE = re.compile(r"([^\r\n\f\x85\u2028\u2029]*)(?:\r{0,3}\n|[\r\f\x85\u2028\u2029]|$)")
_CONTENT = re.compile(r"[^\s\ufeff\u200b](?:.*[^\s\ufeff\u200b])?")
_HASH_HEADING = re.compile(r"(?!# of\b)(#{1,6})\s+")  # "# of" is short for "number of"
_RULE = re.compile(r"[-=_*~#\s]{3,}")
_UNDERLINE = re.compile(r"[-=_~#]+|\*{4,}")
_CLOSERS = "\"')]*_`\u2019\u201d\u201c\u00bb\u00ab \u00a0」』）"
_STOPS = tuple(".!?\u2026" + OTHER_STOPS)
_PAUSES = tuple(",;:-\u2013\u2014，、：；،؛")
_STOP_THEN_MARKS = re.compile(
    rf"(?:[.!?\u2026][\"')\u2019\u201d]*(?:\s?\[[\w\s,\u2013-]+\]|[{RAISED_DIGITS}*\u2020\u2021"
    rf"\s{EMOJI}]|[:;]-?[()DP])+|[^\W\d]{{3}}[.!?]\d{{1,2}})$"
)
_INNER_STOP = re.compile(rf"[^\W\dA-Z]{{3}}[.!?]\s+[^\W\da-z]|[{OTHER_STOPS}]\s*\w")
_CLAUSE = re.compile(
    r"^(?:I|We|He|She|They|It|You|There|Nobody|Everyone|Please|Thanks?|See you|But|And|So|Then)\b"
    r"|\b(?:is|are|was|were|has|have|had|will|would|could|should|did|me|us|him|them|[a-z]+n't)\b"
)
_QUESTION_WORD = re.compile(r"(?:How|Why|What|When|Where|Who|Which)\b")
_MAX_HEADING_WORDS = 14
_MAX_SENTENCE_CASE_WORDS = 7
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 120


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    indent: int


def plain_blocks(text: str) -> list[Block]:
    """Join wrapped lines, part list items, and tell headings from prose."""
    if _is_one_line_of_prose(text):
        return [Block(text, end=len(text))]
    parts = list(steps(_parts(text)))
    chunks = [part for part in parts if isinstance(part, list)]
    punctuated = any(ends_sentence(line.text) for chunk in chunks for line in chunk)
    numbered = [False, *(bool(NUMBER.match(chunk[0].text)) for chunk in chunks), False]
    blocks: list[Block] = []
    indents: list[int] = []
    index = 0
    for part in steps(parts):
        if isinstance(part, Block):
            blocks.append(part)
            indents.clear()
            continue
        index += 1
        # "1. Methods" alone is a heading, but next to "2. ..." it is an item.
        in_spaced_list = numbered[index] and (numbered[index - 1] or numbered[index + 1])
        may_head = punctuated and not in_spaced_list
        headings = _headings(part, not blocks, index == len(chunks)) if may_head else set()
        for is_heading, lines in groupby(part, key=headings.__contains__):
            if is_heading:
                blocks += [_guessed_heading(line, 2 if blocks else 1) for line in lines]
                indents.clear()
            else:
                blocks += _prose(list(lines), text, indents)
    return blocks


def find_lines(text: str) -> list[Span]:
    """The span of each line that is not blank."""
    spans = (_CONTENT.search(text, *line.span(1)) for line in _LINE.finditer(text))
    return [content.span() for content in spans if content]


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(_STOPS) or bool(_STOP_THEN_MARKS.search(line[-40:]))


def breaks_early(line: str, following: str, width: int) -> bool:
    """Wrapping cannot explain this line break, since the next word had room."""
    room = 0.85 * width - len(line) - len(following.split(maxsplit=1)[0])
    return width >= _NARROWEST_WRAP and room > 1 and not following[0].islower()


def _is_one_line_of_prose(text: str) -> bool:
    """True of most fields and paragraphs, which then need no look at their layout."""
    return text[:1].isupper() and not text[-1].isspace() and text.isprintable()


def _parts(text: str) -> Iterator[list[_Line] | Block]:
    """Rules, marked headings, and the runs of lines between those and blank lines."""
    chunk: list[_Line] = []
    for match in _LINE.finditer(text):
        if not (content := _CONTENT.search(text, *match.span(1))):
            if chunk:
                yield chunk
                chunk = []
            continue
        start, end = content.span()
        hashes = _HASH_HEADING.match(content[0])
        if not hashes and not _RULE.fullmatch(content[0]):
            indent = len(text[match.start() : start].strip("\ufeff").expandtabs(4))
            chunk.append(_Line(start, end, content[0], indent))
            continue
        is_underline = len(chunk) == 1 and not hashes and _is_unpunctuated(chunk[0].text)
        if is_underline and _UNDERLINE.fullmatch(content[0]) and not BULLET.match(chunk[0].text):
            yield _guessed_heading(chunk[0], 1 if "=" in content[0] else 2)
        else:
            yield from [chunk] if chunk else []
            if hashes:
                start += hashes.end()
                yield Block(text[start:end], Kind.HEADING, len(hashes[1]), start=start, end=end)
            else:
                yield Block("", Kind.RULE, start=start, end=end)
        chunk = []
    if chunk:
        yield chunk


def _guessed_heading(line: _Line, level: int) -> Block:
    reason = "taken for a heading: it is short, stands apart and has no final stop"
    return Block(line.text, Kind.HEADING, level, reason=reason, start=line.start, end=line.end)


def _headings(chunk: list[_Line], is_first: bool, is_last: bool) -> set[_Line]:
    width = max(len(line.text) for line in chunk)
    numbered = sum(bool(NUMBER.match(line.text)) for line in chunk)
    headings: set[_Line] = set()
    previous = ""
    for index, line in enumerate(chunk):
        following = chunk[index + 1].text if index + 1 < len(chunk) else None
        is_item = BULLET.match(line.text) or (numbered > 1 and NUMBER.match(line.text))
        may_head = (not previous or ends_sentence(previous)) and not is_item
        if following is None:
            stands_apart = not previous and not is_last
        else:
            is_early = breaks_early(line.text, following, width)
            is_clause = _CLAUSE.search(line.text) and not _QUESTION_WORD.match(line.text)
            stands_apart = is_early and not is_clause and not runs_on(line.text, following)
        if may_head and stands_apart and _looks_like_heading(line.text, is_first and not index):
            headings.add(line)
        else:
            previous = line.text
    return headings


def _is_unpunctuated(line: str) -> bool:
    is_short = word_count(line[:1000]) <= _MAX_HEADING_WORDS
    return is_short and not line.rstrip(_CLOSERS).endswith(_PAUSES) and not ends_sentence(line)


def _looks_like_heading(line: str, is_title: bool) -> bool:
    """A title may be a whole clause. Further down, that is prose whose stop was forgotten."""
    if line.startswith("# of ") or not _is_unpunctuated(line):
        return False
    words = line.split()
    is_title_case = sum(word[0].isupper() for word in words) > 1 and not any(
        word.islower() and len(word) > 3 for word in words
    )
    if is_title or is_title_case or _QUESTION_WORD.match(line):
        return True
    return word_count(line) <= _MAX_SENTENCE_CASE_WORDS and not _CLAUSE.search(line)


def _has_one_paragraph_a_line(lines: list[_Line]) -> bool:
    """Word processors save each paragraph as one long line, with no blank line between."""
    return (
        len(lines) > 1
        and all(ends_sentence(line.text) or line.text.endswith(":") for line in lines[:-1])
        and any(len(line.text) > _WIDEST_WRAP or word_count(line.text) > 30 for line in lines)
        and 2 * sum(bool(_INNER_STOP.search(line.text)) for line in lines) >= len(lines)
    )


def _prose(lines: list[_Line], text: str, indents: list[int]) -> list[Block]:
    """Paragraphs and list items. `indents` are those of the lists that are open."""
    if len(lines) == 1 and not indents and lines[0].text[0].isupper():
        return [Block(lines[0].text, start=lines[0].start, end=lines[0].end)]
    line_is_paragraph = _has_one_paragraph_a_line(lines)
    markers = [BULLET.match(line.text) or NUMBER.match(line.text) for line in lines]
    counts = Counter(marker[0].strip() for marker in markers if marker)
    blocks: list[Block] = []
    pieces: list[list[str]] = []
    is_typed = max(len(line.text) for line in lines) > _WIDEST_WRAP or not any(
        line.text[0].islower() or any(map(line.text.__contains__, _STOPS)) for line in lines
    )
    previous, end = "", 0
    for line, marker in zip(lines, markers, strict=True):
        in_list = bool(blocks) and blocks[-1].depth > 0
        # A wrap can put "- " or "12. " at the start of a line in mid-sentence.
        if marker and (
            in_list
            or not previous
            or previous.endswith(":")
            or ends_sentence(previous)
            or _opens_list(marker[0].strip(), counts)
        ):
            while indents and indents[-1] >= line.indent - 1:
                indents.pop()
            indents.append(line.indent)
            start, numbered = line.start + marker.end(), marker.re is NUMBER
            number = int(marker[1]) if numbered and marker[1].isdecimal() else None
            item = Block("", Kind.ITEM, 0, len(indents), numbered, start=start, number=number)
            blocks.append(item)
        elif not blocks or line_is_paragraph:
            while indents and indents[-1] >= line.indent - 1:
                indents.pop()
            kind = Kind.ITEM if indents else Kind.PARAGRAPH
            blocks.append(Block("", kind, 0, len(indents), False, bool(indents), start=line.start))
        if len(pieces) < len(blocks):
            pieces.append([])
        elif ends_without_stop(previous, line.text, is_typed):
            pieces[-1].append(text[end : line.start - 1] + HARD_STOP)
        else:
            pieces[-1].append(text[end : line.start])
        end = line.end
        pieces[-1].append(text[max(line.start, blocks[-1].start) : end])
        previous = line.text
    return [
        replace(block, text=shown, end=block.start + len(shown))
        for block, shown in zip(blocks, map("".join, pieces), strict=True)
    ]


def _opens_list(marker: str, counts: Counter[str]) -> bool:
    sibling = marker.replace("1", "2").replace("a", "b")
    if sibling == marker and not BULLET.match(marker + " x"):
        return False
    return counts[sibling] > (sibling == marker)
