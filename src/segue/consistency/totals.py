"""A total that is not the sum of its parts, and a share that is not their ratio."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from segue.consistency.statements import Statements, finding
from segue.consistency.units import Unit
from segue.core.blocks import Kind
from segue.core.findings import Finding
from segue.languages.english import quantities as cues
from segue.languages.english.quantities import Quantity

_NEAR = 1.3  # a slip leaves the sum near the total; parts of something else seldom are
_MOST_PARTS = 8
_NOT_ADDED = ("time", "date", "weekday", "month", "year", "age", "°")
_OUT_OF = re.compile(r"[a-z ]{0,20}? (?:out )?of (?:the |our |its |all )?")
_BESIDE = re.compile(r"[a-z ]{0,30}(?:\(|, or |, which is |, that is,? )|%? ?\(")
Part = tuple[Unit, Quantity]


def wrong_totals(statements: Statements) -> Iterator[Finding]:
    for unit, own in zip(statements.units, statements.quantities, strict=True):
        yield from _wrong_share(unit, own)
        for whole in own[:_MOST_PARTS]:
            if (
                whole.dimension not in _NOT_ADDED
                and _is_a_whole(unit, whole)
                and not _is_rough(unit, whole)
            ):
                yield from _wrong_total(statements, unit, whole)


def _wrong_share(unit: Unit, own: Sequence[Quantity]) -> Iterator[Finding]:
    """As in "30 of 40 (80%)"."""
    for at, (part, whole) in enumerate(pairwise(own)):
        if not (_OUT_OF.fullmatch(unit.text, part.end, whole.start) and part.value < whole.value):
            continue
        neighbours = [(q, q.end, part.start) for q in own[:at][-1:]]
        neighbours += [(q, whole.end, q.start) for q in own[at + 2 :][:1]]
        shares = [
            q for q, *gap in neighbours if q.dimension == "%" and _BESIDE.fullmatch(unit.text, *gap)
        ]
        true = 100 * part.value / whole.value
        if shares and all(abs(q.value - true) > 1 + 4 * _is_rough(unit, q) for q in shares):
            ratio, share = unit.text[part.start : whole.end], shares[0]
            stated = unit.text[share.start : share.end]
            message = f'"{ratio}" is {true:.0f}%, not {stated}. Correct one of the figures.'
            related = unit.place(part.start, whole.end)
            yield finding(unit, share[:2], f"{ratio} is not {stated}", message, 0.9, related)


def _wrong_total(statements: Statements, unit: Unit, whole: Quantity) -> Iterator[Finding]:
    groups = [
        (parts, is_complete)
        for near, is_complete in _breakdowns(statements, unit, whole)
        if 2 <= len(parts := _addends(whole, near)) <= _MOST_PARTS
    ]
    if any(_is_reached(whole.value, [q.value for _, q in parts]) for parts, _ in groups):
        return
    for parts, is_complete in groups:
        total = sum(q.value for _, q in parts)
        is_exact = not any(_is_rough(*part) for part in parts)
        least = whole.value / _NEAR if is_complete else whole.value
        if is_exact and least < total < whole.value * _NEAR:
            stated = unit.text[whole.start : whole.end]
            listed = " + ".join(own.text[q.start : q.end] for own, q in parts)
            message = (
                f'The parts ({listed}) do not add up to "{stated}". Correct one of the figures.'
            )
            (last, quantity), reason = parts[-1], f"the parts do not add up to {stated}"
            yield finding(unit, whole[:2], reason, message, 0.8, last.place(*quantity[:2]))
            return


def _breakdowns(
    statements: Statements, unit: Unit, whole: Quantity
) -> Iterator[tuple[list[Part], bool]]:
    """Runs of quantities that may be its parts, and whether the wording says that they are all."""

    def stated(units: Sequence[Unit]) -> list[Part]:
        return [(own, q) for own in units for q in statements.quantities[own.index]]

    units, at = statements.units, unit.index
    before = [part for part in stated([unit]) if part[1].start < whole.start]
    after = [part for part in stated([unit]) if part[1].start > whole.start]
    is_total = bool(cues.TOTAL.search(unit.text, max(whole.start - 40, 0), whole.end + 20))
    is_counted_on = re.search(r"\b(?:an?|one) ", unit.text[whole.end :]) and whole.unit == "noun"
    if (
        after
        and not is_counted_on
        and (cue := cues.BREAKDOWN.search(unit.text, whole.end, after[0][1].start + 1))
    ):
        yield after, is_total or not cue[0].lower().startswith("of")
    following = units[at + 1 : at + 2]
    if following and not after:
        if following[0].block.depth > unit.block.depth and unit.text.endswith(":"):
            yield stated(_run(units, at + 1, 1)), True
        elif following[0].paragraph == unit.paragraph:
            cue = cues.BREAKDOWN.search(following[0].text)
            if cue and cue[0] != ":":
                parts = stated(following)
                yield parts, cue[0].lower().startswith("th") or len(parts) > 2
    if is_total:
        yield before, True
        if at and (units[at - 1].block.depth or units[at - 1].block.kind == Kind.TABLE):
            rows = [own for own in _run(units, at - 1, -1) if own is not unit]
            column = len(before)
            is_row = unit.block.kind == Kind.TABLE
            yield (
                [
                    p
                    for own in rows
                    for p in stated([own])[column * is_row :][: 1 if is_row else None]
                ],
                True,
            )
        else:
            near = [own for own in units[max(at - 4, 0) : at] if own.paragraph == unit.paragraph]
            yield stated(near) + before, True


def _run(units: Sequence[Unit], start: int, step: int) -> list[Unit]:
    """The items of one list, or the rows of one table, in the text's order."""
    first, run = units[start].block, []
    for at in range(start, start + step * 4 * _MOST_PARTS, step):
        if not 0 <= at < len(units) or (units[at].block.kind, units[at].block.depth) != (
            first.kind,
            first.depth,
        ):
            break
        run.append(units[at])
    return run[::step]


def _addends(whole: Quantity, near: Sequence[Part]) -> list[Part]:
    """Things that are counted add up whatever their nouns: 5 titles and 3 authors are 8 items."""

    def kind(quantity: Quantity) -> str:
        return "" if quantity.unit == "noun" else quantity.dimension

    parts = [(unit, q) for unit, q in near if kind(q) == kind(whole)]
    return parts if all(0 < q.value < whole.value for _, q in parts) else []


def _is_reached(total: float, parts: Sequence[float]) -> bool:
    """Whether some of the parts give it, to the precision that rounding leaves."""
    is_round = total % 1000 == 0 and any(part % 1000 for part in parts)
    slack = 0.01 * total if is_round or any(part % 1 for part in parts) else 0
    sums = (sum(some) for n in range(2, len(parts) + 1) for some in combinations(parts, n))
    products = map(math.prod, combinations(parts, 2))
    return any(abs(own - total) <= slack for own in (*sums, *products))


def _is_a_whole(unit: Unit, quantity: Quantity) -> bool:
    return bool(quantity.dimension or cues.TOTAL.search(unit.text) or ":" in unit.text)


def _is_rough(unit: Unit, quantity: Quantity) -> bool:
    return bool(cues.ROUGH.search(unit.text[max(quantity.start - 16, 0) : quantity.start]))
