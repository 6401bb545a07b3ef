"""Names in an English sentence, told by their capitals."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from segue.languages.english.lexicon import is_ordinary, works_using
from segue.languages.english.stems import STOP_WORDS


class Name(NamedTuple):
    start: int
    end: int
    words: tuple[str, ...]
    title: str
    is_introduced: bool
    """The sentence says who or what it is, so that the reader expects someone new."""


_TITLE = r"(?:Mrs?|Ms|Miss|Dr|Prof|Professor|Sir|Aunt|Uncle|Captain|Councillor|Officer|Coach)"
_CAPITALISED = r"[A-ZÀ-Þ](?:'[A-Z])?[a-zß-ž][^\W\d_]*(?:-[A-Z][a-z]+)?"
_NAME = re.compile(
    rf"(?<![\w./@#-])(?:(?P<title>{_TITLE})\.? )?(?P<words>{_CAPITALISED}(?: {_CAPITALISED})*)"
    r"(?![\w/@]|\.\w)"
)
_OPENS = re.compile(r"(?:^|[.!?:|] |[\"(\[]|^\W+)$")
_CALENDAR = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|January|February|March|April|May|June|July|"
    r"August|(?:Septem|Octo|Novem|Decem)ber|Table|Figure|Step|Section|Appendix|Chapter"
)
_INTRODUCES = re.compile(
    r"\b(?:called|named|propose|present|introduce|a|an|as|like|and|or|son|daughter|wife|husband|brother|sister|friend|"
    r"colleague|neighbou?r|cousin),? $|\b(?:a|an|her|his|my|our|their|its|the)(?: [a-z-]+){1,3},? $"
)
_EXPLAINS = re.compile(r",? \(|, (?:a|an|the|who|which|our|her|his|my|their)\b| (?:is|was) an? ")
_DERIVED = re.compile(r"s|es|n|ns|ans?|ians?|ish|ese|i|is|ism|ists?|ic|ers?|ed|ing|ia|y|e|a|o|")
_PREPOSITIONS = STOP_WORDS - {"a", "an", "as", "like", "and", "or"}
_NO_NAMES = STOP_WORDS | {"hi", "hello", "hey", "dear", "thanks", "cheers"}
_RARE = 40  # works


def names_in(text: str, capitalised: Container[str] = ()) -> Iterator[Name]:
    """`capitalised` holds words that are known as names, even where they open a sentence."""
    for found in _NAME.finditer(text):
        start, own = found.start(), found["words"].split()
        before = text[max(start - 40, 0) : start]
        opens = not found["title"] and _OPENS.search(before)
        if own[0].lower() in _NO_NAMES or (opens and not _may_open(own, capitalised)):
            start += len(own.pop(0)) + 1
        if own and not any(map(_CALENDAR.fullmatch, own)):
            described = _INTRODUCES.search(before) and before.split()[-1] not in _PREPOSITIONS
            is_introduced = bool(described or _EXPLAINS.match(text, found.end()))
            yield Name(start, found.end(), tuple(own), found["title"] or "", is_introduced)


def _may_open(own: list[str], capitalised: Container[str]) -> bool:
    word = own[0]
    if word in capitalised:
        return True
    if word.endswith(("ing", "ly", "ed", "s")) and len(own) == 1:
        return works_using(word) > works_using(word.lower())
    return not is_ordinary(word) or works_using(word.lower()) < _RARE


def are_inflections(one: str, other: str) -> bool:
    """As "Italy" and "Italians" are."""
    if len({re.sub(r"(?:m[ae]n|ies|y)$", "", word) for word in (one, other)}) == 1:
        return True
    shared = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if shared is None:
        return bool(_DERIVED.fullmatch(max(one, other, key=len)[min(len(one), len(other)) :]))
    endings = all(_DERIVED.fullmatch(word[shared:]) for word in (one, other))
    return endings and min(works_using(one), works_using(other)) > 0
