"""Front and back matter, in formats that do not mark it: bylines and lists of references."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from statistics import fmean

from segue.core.blocks import Block, Kind
from segue.progress import steps

_REFERENCES = re.compile(
    r"([\dIVX]{1,4}\.? )?(references?( list| cited| and notes)?|(selected )?bibliography|sources"
    r"|(works|literature) cited|literatur(verzeichnis)?|quellen(verzeichnis)?|bibliogra(f|ph)ie):?",
    re.IGNORECASE,
)
_SOURCE = re.compile(r"\b(1[5-9]|20)\d\d[a-z]?\b|https?://|\bdoi\b|\bpp?\. ?\d|\bn\.d\.")
_NUMBERED_ENTRY = re.compile(r"\[\d{1,3}\] ([A-Z]\.|[^\W\d][\w'-]+,? [A-Z]|[A-Z][\w'-]+,)")
_AUTHOR_AND_YEAR = re.compile(r"[A-Z][\w'-]+,? [A-Z]{1,3}[., ][^()]{0,150}\((19|20)\d\d[a-z]?\)\.")
_ABSTRACT = re.compile(r"(abstract|summary|zusammenfassung)(\W*$|\s?[.:\u2013\u2014])", re.I)
_CONTACT = re.compile(
    r"\w@\w|\b(corresponding author|correspondence( to|:)|contributed equally|equal contribution"
    r"|orcid|doi:|(received|accepted|published):? \w+ \w+,? \d{4})|^(key ?words|by [A-Z])",
    re.IGNORECASE,
)
_LINKING_WORDS = re.compile(
    r"of|and|for|the|at|in|by|de[lrs]?|d[aiu]|la|van|von|und|für|et|al|\w|(st|nd|rd|th)"
)
_INSTITUTION = re.compile(r"Universit|Institut|Department|College|School|Laborator|Cent(re|er)")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_BYLINE = 400


def without_references(blocks: list[Block]) -> Iterator[Block]:
    """A section that is headed so and cites sources, and entries whose form gives them away."""
    for _, section in groupby(zip(_section_numbers(blocks), blocks, strict=True), lambda n: n[0]):
        head, *rest = (block for _, block in section)
        entries = (block.text for block in rest if block.is_prose)
        is_list = _heads_references(head) and _cites(" ".join(entries))
        if is_list and head.is_prose:
            head = replace(head, kind=Kind.HEADING, level=1)
        for block in steps((head, *rest)):
            is_entry = block.is_prose and (
                _is_entry(block.text) or (is_list and not _is_passage(block.text))
            )
            yield replace(block, kind=Kind.OMITTED, reason="a reference") if is_entry else block


def heads_references(text: str) -> bool:
    return bool(_REFERENCES.fullmatch(text))


def opens_abstract(text: str) -> bool:
    return bool(_ABSTRACT.match(text))


def is_byline(text: str) -> bool:
    """Names, institutions, addresses and dates have no verb, and so hardly a lower-case word."""
    if len(text) > _LONGEST_BYLINE:
        return False
    words = _WORD.findall(re.sub(r"\S*[@/]\S*", "", text))
    small = [word for word in words if word.islower() and not _LINKING_WORDS.fullmatch(word)]
    if _CONTACT.search(text):
        return len(small) < 8
    may_be_sentence = text.endswith((".", "!", "?")) and (text.isupper() or "," not in text)
    return not small and (not may_be_sentence or bool(_INSTITUTION.search(text)))


def _heads_references(block: Block) -> bool:
    return block.kind in (Kind.HEADING, Kind.PARAGRAPH) and heads_references(block.text)


def _section_numbers(blocks: list[Block]) -> Iterator[int]:
    number = 0
    for block in blocks:
        number += block.kind == Kind.HEADING or _heads_references(block)
        yield number


def _cites(text: str) -> bool:
    """Entries have years, many stops and many capitals."""
    is_dense = len(text) < 500 * len(_SOURCE.findall(text)) and len(text) < 80 * text.count(".")
    return is_dense and _lower_case_share(text) < 0.7


def _is_passage(text: str) -> bool:
    return len(text.split()) > 12 and _lower_case_share(text) > 0.8 and not _SOURCE.search(text)


def _lower_case_share(text: str) -> float:
    return fmean(word.islower() and "/" not in word for word in text.split())


def _is_entry(text: str) -> bool:
    is_shaped = _NUMBERED_ENTRY.match(text) or _AUTHOR_AND_YEAR.match(text)
    return bool(is_shaped and _SOURCE.search(text))
