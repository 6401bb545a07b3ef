"""Pairs of sentences in nearly the same words. One may repeat the other, or deny it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from segue.diagnosis.draft import Draft
from segue.diagnosis.words import content_of, stem
from segue.languages.language import words
from segue.progress import steps

_REMEMBERED_USES = 12  # of each word, so that time grows in line with length
_LEAST_SHARE, _MOST_ECHOES = 0.5, 3
_PARTICULAR = re.compile(r"(?<=.)\b[A-Z]\w+|\w*[\d_]\w*|\b\w+[A-Z]\w*|(?<=\s)[B-HJ-Z]\b")
_OPERATOR = re.compile(r"[<>=+×≤≥≠]+")
_LONGEST_ROLE, _JOINING = 3, words("and or nor")
_NEGATING = ("un", "in", "im", "dis", "non", "non-")
_OPPOSITES = {
    frozenset(map(stem, pair.split("/")))
    for pair in words(
        "open/closed open/shut alive/dead true/false right/wrong good/bad better/worse best/worst "
        "more/less more/fewer most/least high/low higher/lower large/small larger/smaller "
        "big/small long/short fast/slow faster/slower easy/hard easy/difficult safe/dangerous "
        "rise/fall rose/fell increase/decrease increase/reduce win/lose won/lost succeed/fail "
        "accept/reject allow/forbid enable/disable include/exclude before/after first/last "
        "early/late always/rarely full/empty rich/poor strong/weak hot/cold young/old love/hate "
        "happy/sad public/private required/optional minimum/maximum add/remove left/right"
    )
}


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


def swap_roles(sentence: Sequence[str], other: Sequence[str]) -> bool:
    """As "from the server to the laptop" and "from the laptop to the server" do."""
    if len(sentence) != len(other):
        return False
    differing = [at for at, word in enumerate(sentence) if word != other[at]]
    span = slice(differing[0], differing[-1] + 1) if differing else slice(0)
    one, two = list(sentence[span]), list(other[span])
    return any(
        two == [*one[-right:], *between, *one[:left]]
        for left, right in product(range(1, _LONGEST_ROLE + 1), repeat=2)
        if (between := one[left:-right]) and _JOINING.isdisjoint(between)
    )


def are_opposed(sentence: Iterable[str], others: Iterable[str]) -> bool:
    """Whether one sentence has a word where the other has its opposite."""
    own, other = set(map(stem, sentence)), set(map(stem, others))
    return any(
        frozenset((a, b)) in _OPPOSITES or any(p + a == b or p + b == a for p in _NEGATING)
        for a in own - other
        for b in other - own
    )
