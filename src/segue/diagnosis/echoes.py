"""Pairs of sentences in nearly the same words. One may repeat the other, or deny it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from segue.diagnosis.draft import Draft
from segue.diagnosis.words import content_of
from segue.languages.english.stems import stem
from segue.languages.english.wording import (
    ADVERB,
    NEGATING_PREFIXES,
    NUMBERS,
    OPPOSITES,
    QUALIFIERS,
)
from segue.progress import steps

_REMEMBERED_USES = 12  # of each word, so that time grows in line with length
_LEAST_SHARE, _MOST_ECHOES = 0.5, 3
_PARTICULAR = re.compile(r"(?<=.)\b[A-Z]\w+|\w*[\d_]\w*|\b\w+[A-Z]\w*|(?<=\s)[B-HJ-Z]\b")
_OPERATOR = re.compile(r"[<>=+×≤≥≠]+")
_OPENING, _CLOSING = "\"'([“‘„«", "\"')]”’“».,;:!?…"
_ORDINARY = re.compile(r"[a-zß-öø-ÿ]+(?:[-'’][a-zß-öø-ÿ]+)*", re.IGNORECASE)


def echoes(draft: Draft) -> Iterator[tuple[int, list[int]]]:
    """Each sentence with the earlier ones that hold most of its content words, closest first.

    A warning may restate the body, and tabs each other, so each box is compared with itself.
    """
    users = defaultdict[tuple[int, str], deque[int]](lambda: deque(maxlen=_REMEMBERED_USES))
    first_said: dict[tuple[int, tuple[str, ...]], int] = {}
    for index, content in enumerate(steps(draft.content)):
        box = draft.document.block_of(index).box
        shared = Counter(earlier for word in content for earlier in users[box, word])
        close = [other for other, count in shared.items() if count >= _LEAST_SHARE * len(content)]
        close.sort(key=lambda other: (len(content ^ draft.content[other]), -other))
        same = first_said.setdefault((box, tuple(draft.words[index])), index)
        if found := list(dict.fromkeys([same] * (same < index) + close[:_MOST_ECHOES])):
            yield index, found
        for word in content:
            users[box, word].append(index)


def new_particulars(draft: Draft, sentence: int, other: int) -> set[str]:
    """The names, figures and identifiers of a sentence that the other lacks."""
    found = {word.casefold() for word in _PARTICULAR.findall(draft.texts[sentence])}
    known = re.findall(r"\w+", draft.texts[other].casefold())
    return set(content_of(found, draft.language) - set(map(stem, known)))


def has_new_code(draft: Draft, sentence: int, other: int) -> bool:
    """In code and formulas every sign counts."""
    signs, known = (set(_OPERATOR.findall(draft.texts[at])) for at in (sentence, other))
    return not signs <= known or any(
        code not in draft.texts[other] for code in draft.code[sentence]
    )


def differ_in_particulars(draft: Draft, sentence: int, other: int) -> bool:
    """Whether their figures, signs, code or qualifiers differ, or stand in another order."""
    texts = [draft.document.sentences[at].text for at in (sentence, other)]
    if any(map(str.isupper, texts)):
        texts = [text.lower() for text in texts]
    return (
        _figures(texts[0]) != _figures(texts[1])
        or _qualifiers(draft.words[sentence]) != _qualifiers(draft.words[other])
        or draft.code[sentence] != draft.code[other]
        or ("?" in texts[0]) != ("?" in texts[1])
    )


def _figures(text: str) -> list[str]:
    """All that is no ordinary word: "-5", "€", "3:2", and "mW", which is not "MW"."""
    tokens = (token.lstrip(_OPENING).rstrip(_CLOSING) for token in text.split())
    return [t for t in tokens if t and not (_ORDINARY.fullmatch(t) and t[1:] == t[1:].lower())]


def _qualifiers(sentence: Sequence[str]) -> list[str]:
    return [
        f"a {word}" if before == "a" and word in ("few", "little") else word
        for before, word in pairwise(["", *sentence])
        if word in QUALIFIERS or word.partition("-")[0] in NUMBERS or ADVERB.fullmatch(word)
    ]


def are_opposed(sentence: Iterable[str], others: Iterable[str]) -> bool:
    """Whether one sentence has a word where the other has its opposite."""
    own, other = set(map(stem, sentence)), set(map(stem, others))
    return any(
        frozenset((a, b)) in OPPOSITES or any(p + a == b or p + b == a for p in NEGATING_PREFIXES)
        for a in own - other
        for b in other - own
    )
