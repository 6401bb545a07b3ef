"""English cues for the rules that compare claims, and that ask what a word refers to."""

import re

from segue.languages.language import words

SWEEPING = re.compile(r"(?i)\b(?:never|always|only|all|every\w*|no|nothing|nobody|none|entirely)\b")
_REPORTED = re.compile(
    r"(?i)\b(?:(?:some|many|others?|people|critics|opponents|they|sceptics|skeptics)(?: \w+){0,2} "
    r"(?:say|said|think|thought|believe|argue|claim|feel|assume|insist)\w*|according to|whether|"
    r"myth|it is often said|supposedly|at first)\b"
)
_CONDITION = re.compile(r"(?i)\b(?:if|unless|otherwise|sometimes|except|depending)\b")
_CHANGE = re.compile(
    r"(?i)\b(?:now|no longer|any ?more|later|previously|formerly|used to|originally|initially|"
    r"eventually|since then|these days|today|nowadays|in the past|this time)\b"
)
_ORDINAL = re.compile(r"\b(?:first|second|third|fourth|last)\b")
_CONTRAST = re.compile(
    r"(?i)^(?:but|yet|still|instead|in fact|actually|on the (?:other hand|contrary)|"
    r"(?:in|by) contrast|conversely|others?|unlike)\b|\bhowever\b|\bwhereas\b"
)


def may_both_hold(earlier: str, later: str) -> bool:
    """As a reported view, another case, a change over time, or a contrast that the writer knows."""
    if len({*_ORDINAL.findall(earlier), *_ORDINAL.findall(later)}) > 1:
        return True
    marks = (_REPORTED, _CONDITION, _CHANGE)
    return bool(_CONTRAST.search(later)) or any(m.search(earlier) or m.search(later) for m in marks)


DEFINITE = words("the your our their its his her my")
CLAUSE_JOINT = re.compile(r"(?i)\b(?:and|but|because|so|if|when|or|which)\b")
