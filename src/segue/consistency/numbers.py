"""Two values for one thing: "kept for 30 days", and later "the default of 14 days"."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import combinations
from operator import itemgetter

from segue.consistency.statements import Statements, around
from segue.consistency.suspects import Evidence, Suspect, likely, log_odds
from segue.consistency.totals import wrong_totals
from segue.consistency.units import Unit
from segue.core.blocks import Kind
from segue.core.findings import Finding
from segue.core.lazy import cached_property
from segue.languages.english import quantities as cues
from segue.languages.english.quantities import Quantity
from segue.languages.english.stems import STOP_WORDS, WORD, content_words, stem
from segue.progress import steps

_RIVALS = 12  # the last so many of a dimension are compared, so that time grows in line with length
_CALENDAR = ("time", "date", "weekday", "month", "year")
_REACH = 6  # words, at which a word's weight has fallen to a half


@dataclass
class Stated:
    unit: Unit
    quantity: Quantity

    @property
    def words(self) -> str:
        return self.unit.text[self.quantity.start : self.quantity.end]

    @cached_property
    def before(self) -> str:
        return self.unit.text[max(self.quantity.start - 60, 0) : self.quantity.start]

    @cached_property
    def context(self) -> dict[str, float]:
        """The stems of its sentence, each weighted by how near it stands."""
        text, near = self.unit.text.lower(), dict[str, float]()
        start, end = self.quantity.start, self.quantity.end
        for words in (WORD.findall(text[:start])[::-1], WORD.findall(text[end:])):
            for distance, word in enumerate(words[: 5 * _REACH]):
                if word not in STOP_WORDS and word not in cues.NUMBER_WORDS:
                    near[stem(word)] = max(near.get(stem(word), 0), _REACH / (_REACH + distance))
        return near

    @cached_property
    def subject(self) -> frozenset[str]:
        """The noun that it qualifies: "float" in "the £150 float" and in "a float of £150"."""
        words = self.unit.text[self.quantity.end :].replace("' ", " of ").split()[:3]
        words = words[1:] if words[:1] == ["of"] else words
        nouns = words[: next((at for at, w in enumerate(words) if w in STOP_WORDS), 2)]
        before = self.before.split()
        nouns += before[-3:-1] if before[-1:] in (["of"], ["is"], ["was"], ["are"]) else []
        return frozenset(content_words(" ".join(nouns)))

    @cached_property
    def modifiers(self) -> frozenset[str]:
        """Between the number and its noun: "pilot" in "twelve pilot schools"."""
        return frozenset(content_words(" ".join(self.words.split()[1:-1])))

    @cached_property
    def cues(self) -> dict[str, float]:
        text = self.unit.text
        return {
            "known": bool(cues.KNOWN.search(self.before)),
            "recalled": bool(cues.RECALLED.search(self.before)),
            "rough": bool(cues.ROUGH.search(self.before)),
            "part": bool(cues.PART.search(self.before)) or "other" in self.words,
            "range": bool(cues.RANGE.search(self.before)),
            "change": bool(cues.CHANGE.search(text)),
            "other case": bool(cues.OTHER_CASE.search(text)),
            "condition": bool(cues.CONDITION.search(text)),
            "row": self.unit.block.kind == Kind.TABLE,
            "two": self.quantity.value == 2,
        }


def mismatched_numbers(statements: Statements) -> Iterator[Finding]:
    yield from wrong_totals(statements)
    yield from likely(statements.found(suspect_numbers))


def suspect_numbers(statements: Statements) -> Iterator[Suspect]:
    for later, rivals in number_candidates(statements):
        odds, earlier = max(((log_odds("number", e), r) for r, e in rivals), key=itemgetter(0))
        here, there = later.quantity[:2], earlier.quantity[:2]
        message = (
            f'This says "{later.words}", but earlier the text says {around(earlier.unit, *there)}. '
            "Make the two agree, or say why they differ."
        )
        reason = f"'{later.words}' was '{earlier.words}' before"
        yield Suspect(later.unit, here, earlier.unit, there, reason, message, odds)


def number_candidates(
    statements: Statements,
) -> Iterator[tuple[Stated, list[tuple[Stated, Evidence]]]]:
    """Each value that is new in its dimension, with the earlier ones that it might stand for."""
    every = [
        Stated(unit, quantity)
        for unit, own in zip(statements.units, statements.quantities, strict=True)
        for quantity in own
    ]
    times = Counter((own.quantity.dimension, own.quantity.value) for own in every)
    said: defaultdict[str, list[Stated]] = defaultdict(list)
    bare: dict[float, int] = {}
    for later in steps(every):
        dimension, value = later.quantity.dimension, later.quantity.value
        earlier = said[dimension][-_RIVALS:]
        said[dimension].append(later)
        is_new = not any(_agree(own.quantity, later.quantity) for own in earlier)
        rivals = [own for own in earlier if own.unit is not later.unit]
        rivals = [own for own in rivals if "other" in own.words or "other" not in later.words]
        if dimension and is_new and rivals:
            shared = {
                "rivals": math.log(len({own.quantity.value for own in earlier})),
                "known and alone": later.cues["known"]
                and len({r.quantity.value for r in rivals}) == 1,
                "known count": later.cues["known"] and later.quantity.unit == "noun",
                "said again": times[dimension, value] > 1,
                "bare before": value in bare,
                "derived": dimension not in _CALENDAR and _is_derived(value, earlier),
                "calendar": dimension in _CALENDAR,
                "year": dimension == "year",
                "weekday or month": dimension in ("weekday", "month"),
                "count": later.quantity.unit == "noun",
                "duration": dimension == "duration",
            }
            yield later, [(own, shared | _evidence(statements, own, later)) for own in rivals]
        if not dimension:
            bare[value] = later.unit.index


def _agree(one: Quantity, other: Quantity) -> bool:
    """Durations in two units, such as a month and four weeks, agree if they are near."""
    return math.isclose(one.value, other.value, rel_tol=0.1 * (one.unit != other.unit))


def _is_derived(value: float, earlier: list[Stated]) -> bool:
    pairs = combinations([own.quantity.value for own in earlier], 2)
    return any(value in (a + b, abs(a - b)) for a, b in pairs)


def _evidence(statements: Statements, earlier: Stated, later: Stated) -> dict[str, float]:
    weights, one, other = statements.weights, earlier.context, later.context
    shared = [weights[key] * one[key] * other[key] for key in one.keys() & other.keys()]
    paragraph = statements.units[max(earlier.unit.index - 1, 0)].content.keys() | one.keys()
    beside = [statements.quantities[own.unit.index] for own in (earlier, later)]
    alike = [[q.value for q in own if q.dimension == later.quantity.dimension] for own in beside]
    others = [{(q.dimension, q.value) for q in own if q.dimension in _CALENDAR} for own in beside]
    names = [
        {word for name in statements.names[own.unit.index] for word in name.words}
        for own in (earlier, later)
    ]
    sizes = sorted(abs(own.quantity.value) + 1e-9 for own in (earlier, later))
    return {
        **{f"earlier {name}": value for name, value in earlier.cues.items()},
        **{f"later {name}": value for name, value in later.cues.items()},
        "shared words": math.log1p(sum(shared)),
        "best shared word": max(shared, default=0) / 3,
        "near words shared": _share(other, one.keys()),
        "near words shared back": _share(one, other.keys()),
        "subject named": bool(later.subject & paragraph or earlier.subject & other.keys()),
        "same subject": bool(later.subject & earlier.subject),
        "new subject": bool(later.subject) and not later.subject & paragraph,
        "new modifier": bool(later.modifiers - paragraph),
        "old modifier": bool(earlier.modifiers - other.keys()),
        "same lead": earlier.before.lower().split()[-1:] == later.before.lower().split()[-1:],
        "standing": any(cues.STANDING.fullmatch(later.unit.content.get(k, "")) for k in other),
        "other unit": earlier.quantity.unit != later.quantity.unit,
        "ratio": min(math.log(sizes[1] / sizes[0]), 3),
        "same paragraph": earlier.unit.paragraph == later.unit.paragraph,
        "near": later.unit.index - earlier.unit.index <= 2,
        "both listed": bool(earlier.unit.block.depth and later.unit.block.depth),
        "both stated": earlier.quantity.value in alike[1],
        "earlier among several": len(alike[0]) > 1,
        "later among several": len(alike[1]) > 1,
        "other date": later.quantity.dimension not in _CALENDAR and bool(others[1] - others[0]),
        "other name": bool(names[1] - names[0]),
        "old name": bool(names[0] - names[1]),
    }


def _share(context: dict[str, float], others: Container[str]) -> float:
    found = sum(weight**2 for key, weight in context.items() if key in others)
    return found / (sum(weight**2 for weight in context.values()) + 1)
