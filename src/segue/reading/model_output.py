"""What a language model writes around its answer: reasoning, and its chat template's tokens.

A tag counts only where a model would put it. In code, in quotes or inside a sentence, it is a
word that the text talks about.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

REASONING = "a model's reasoning"
UNFINISHED = "a model's unfinished reasoning"
TEMPLATE = "part of a chat template"

_TAG = r"(?:think|thinking|thought|reasoning|seed:think)"
_OPENING = (
    rf"<{_TAG}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>(?:analysis|commentary)"
)
_CLOSING = rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
_TOKEN = (
    r"<\|[\w .:-]{1,40}\|>|<｜[\w▁]{1,40}｜>|<(?:start|end)_of_turn>|<(?:bos|eos|pad)>|</?answer>"
)
# In the middle of a text, these are HTML's tags for words that are struck out.
_BOUNDS = r"\A<s>(?![^<]*</s>\s*[^\s<\[])|</s>(?=\s*(?:</s>|<pad>|\Z))"


def _header(roles: str) -> str:
    return (
        rf"(?:<\|im_start\|>|<start_of_turn>|<\|start\|>)(?:{roles})\b"
        rf"|<\|start_header_id\|>(?:{roles})<\|end_header_id\|>|<[|｜](?i:{roles})[|｜]>"
    )


_ASKING = _header("system|developer|user|tool") + r"|\[INST\]"
_ANSWERING = _header("assistant|model") + r"|\[/INST\]"
_MARK = re.compile(
    r"(?P<code>```.*?```|~~~.*?~~~|`[^`\n]+`|<code>.{0,200}?</code>|(?!\A)<s>[^<]*</s>)"
    rf"|(?P<opening>{_OPENING})|(?P<closing>{_CLOSING})|(?P<asking>{_ASKING})"
    rf"|(?P<answering>{_ANSWERING})|(?P<token>{_TOKEN}|{_BOUNDS})",
    re.DOTALL,
)
_END_OF = {
    "opening": re.compile(rf"(?<!`)(?:{_CLOSING})(?!`)"),
    "asking": re.compile(_ANSWERING),
}
_ANY_OPENING = re.compile(_OPENING)
_ANY_TAG = re.compile("|".join((_OPENING, _CLOSING, _ASKING, _ANSWERING, _TOKEN)))
_SIGNS = ("<", "INST]", "THINK]", "◁")  # far quicker to look for than the patterns
_LEADS_TO_A_WORD = re.compile(
    r"(?:[^.!?\s\"”>\]][ \t]+|(?:\A|\s)[(\"“'‘*]+|\n(?: {4}|\t)[ \t]*|:\s+|\n>[ >]*)\Z"
)
_FOLLOWS_A_WORD = re.compile(r"[,.;:)]|[ \t]+[a-z(|=—–]")
_NEAR = 40


class Aside(NamedTuple):
    """A span of the text that is no part of the answer."""

    start: int
    end: int
    reason: str


def asides(text: str) -> list[Aside]:
    """In order, and apart."""
    if not (any(map(text.__contains__, _SIGNS)) and (_ANY_TAG.search(text) or "s>" in text)):
        return []
    found: list[Aside] = []
    for aside in _scan(text):
        if not aside.start:
            found.clear()
        found.append(aside)
    return found


def blanked(text: str, spans: list[Aside]) -> str:
    """With a blank line of the same length in place of each span, so that offsets stay."""
    pieces, at = [], 0
    for start, end, _ in spans:
        pieces += [text[at:start], "\n", " " * (end - start - 2), "\n"]
        at = end
    return "".join([*pieces, text[at:]])


def answer_in(text: str) -> str:
    return blanked(text, spans).strip() if (spans := asides(text)) else text


def without_tags(prompt: str) -> str:
    """The words of a prompt to which a chat template may have been applied."""
    return _ANY_TAG.sub("\n", prompt).strip() if _ANY_TAG.match(prompt.lstrip()) else prompt


def opens_reasoning(prompt: str) -> bool:
    """Whether its last word is such a tag, as the templates of reasoning models leave it."""
    end = prompt.rstrip()[-_NEAR:]
    return any(tag.end() == len(end) for tag in _ANY_OPENING.finditer(end))


def _scan(text: str) -> Iterator[Aside]:
    """An aside that starts at 0 takes in those before it."""
    at = last = 0
    names_the_tag = False
    while mark := _MARK.search(text, at):
        kind, (start, at) = str(mark.lastgroup), mark.span()
        if kind == "code" or _is_mention(text, mark, last):
            names_the_tag = names_the_tag or bool(_ANY_OPENING.search(mark[0]))
            continue
        if kind in _END_OF and (end := _END_OF[kind].search(text, at)):
            at = end.end()
            yield Aside(start, at, REASONING if kind == "opening" else TEMPLATE)
        elif kind == "opening" or (kind == "asking" and last):
            yield Aside(start, len(text), UNFINISHED if kind == "opening" else TEMPLATE)
            return
        elif kind != "closing":
            yield Aside(start, at, TEMPLATE)
        elif not names_the_tag:  # the prompt held the opening tag
            yield Aside(0, at, REASONING)
        last = at


def _is_mention(text: str, mark: re.Match[str], last: int) -> bool:
    """`last` is where the previous aside ends."""
    start, end = mark.span()
    if mark.lastgroup == "token" and not text[end : end + _NEAR].strip():
        return False
    before = text[max(last, start - _NEAR) : start]
    if before.strip() and _LEADS_TO_A_WORD.search(before):
        return True
    if not _FOLLOWS_A_WORD.match(text, end):
        return False
    # A text may open with "<think> marks ...", and so may reasoning, which is closed later.
    closing = _END_OF.get(str(mark.lastgroup))
    if closing and not (start > _NEAR or before.strip()) and (found := closing.search(text, end)):
        return bool(_FOLLOWS_A_WORD.match(text, found.end()))
    return True
