"""A count or a sequel that is announced, and not kept: "three options", and two follow."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from segue.consistency.references import telling_words
from segue.consistency.statements import Statements, finding
from segue.consistency.units import Unit
from segue.core.blocks import Kind
from segue.core.findings import Finding
from segue.languages.english import counts, pointers
from segue.languages.english.quantities import ORDINALS, Quantity

_MOST_ANNOUNCED, _MOST_MISSED = 12, 2
_REACH = 60  # units
_LONGEST_MEMBER, _LONGEST_ANNOUNCEMENT = 7, 12  # words
_BRACKETED = re.compile(r'\([^()]*\)|"[^"]*"')


class Delivery(NamedTuple):
    """How many follow, where the wording leaves room for doubt."""

    fewest: int
    most: int
    last: Unit


def broken_promises(statements: Statements) -> Iterator[Finding]:
    for unit, own in zip(statements.units, statements.quantities, strict=True):
        if unit.block.is_prose or unit.block.kind == Kind.HEADING:
            after = statements.units[unit.index + 1 : unit.index + 1 + _REACH]
            found = (
                *(f for count in own for f in _miscounts(statements, unit, count, after)),
                *_first_alone(unit, after),
                *_never_resumed(statements, unit),
            )
            yield from found[:1]


def _miscounts(
    statements: Statements, unit: Unit, count: Quantity, after: Sequence[Unit]
) -> Iterator[Finding]:
    before = unit.text[max(count.start - 20, 0) : count.start]
    is_count = count.unit == "noun" and count.value in range(2, _MOST_ANNOUNCED + 1)
    if not is_count or pointers.RECALL.match(unit.prose, count.end + 1):
        return
    if counts.NO_PROMISE.search(before):
        return
    words = unit.text[count.start : count.end]
    is_abstract = re.split("[ -]", words)[-1].lower() in counts.COUNTED
    stated = statements.quantities
    is_last = is_abstract or (
        count == stated[unit.index][-1] and not counts.ASIDE_COUNT.search(before)
    )
    is_last &= not any(
        q.unit == "noun" and q.start > count.start for q in stated[unit.index]
    ) or not unit.text.endswith(":")
    delivery = _series(unit, count) if words[-1] == "s" and " of the " not in before else None
    if counts.SUMS_UP.search(before) and not unit.text.endswith(":") and not delivery:
        is_forward = re.search(r"\b(?:below|following|[Hh]ere are|[Ff]ollow)\b", unit.text)
        if not is_forward and unit.block.kind != Kind.HEADING:
            is_pointed = "above" in unit.text or not before.lower().endswith("the ")
            if is_abstract and is_pointed:
                delivery = _list_before(statements.units, unit)
            is_abstract = is_last = False
    is_announced = is_abstract and not counts.ONE_OF.search(before)
    if not delivery and is_last and (is_announced or unit.text.endswith(":")):
        delivery = _list_after(unit, after, stated)
    if not delivery and is_announced:
        delivery = (
            _counted_off(unit, count, after)
            or _sections_after(unit, after)
            or _sentences_after(unit, count, after)
        )
    if not delivery or counts.OPEN_ENDED.search(unit.text, count.end):
        return
    nearest = min(max(count.value, delivery.fewest), delivery.most)
    if 0 < abs(count.value - nearest) <= _MOST_MISSED:
        message = (
            f'This says "{words}", but the text gives {nearest:.0f}. '
            "Correct the count, or the items."
        )
        reason = f"says {words}, and gives {nearest:.0f}"
        yield finding(unit, count[:2], reason, message, 0.8, delivery.last.span)


def _series(unit: Unit, count: Quantity) -> Delivery | None:
    """As in "three tools: a key, a wrench and pliers"."""
    opening = re.compile(r"[^.:;,()—]{0,45}?(?:: | ?— ?| – |, namely,? | \()").match(
        unit.prose, count.end
    )
    if not opening or re.search(r"\b(?:and|or|one|two|three|\d+)\b", opening[0]):
        return None
    closer = {"(": r"\)", "—": "—", "–": " – "}.get(opening[0].strip()[-1], "$^")
    series = re.split(closer, unit.prose[opening.end() :])[0]
    series = _BRACKETED.sub("x", series).rstrip(".")
    series = series.replace("? ", "; ")
    pieces = series.split(";" if ";" in series else ", ")
    joins = len(re.findall(r"(?<!,) (?:and|or|&|plus|then|versus|vs\.?) |/", series))
    has_numbers = re.search(r"\b(?:two|three|four|both|\d+) ", series)
    if len(pieces) + joins < 2 or has_numbers or not re.search(r"\b(?:and|or)\b|;", series):
        return None
    is_plain = ";" in series or all(len(piece.split()) <= _LONGEST_MEMBER * 2 for piece in pieces)
    members = sum(not counts.ASIDE.match(piece.strip()) for piece in pieces)
    has_last = bool(re.match(r" ?(?:and|or) ", pieces[-1])) or ";" in series
    is_closed = has_last or re.search(r" (?:and|or) ", pieces[-1])
    fewest = (
        members + (not has_last)
        if is_plain and is_closed and len(pieces) > 2 - (not has_last)
        else 1
    )
    return Delivery(min(fewest, len(pieces) + joins), len(pieces) + joins, unit)


def _list_after(unit: Unit, after: Sequence[Unit], stated: list[list[Quantity]]) -> Delivery | None:
    """The items, rows or bold lead-ins that follow its paragraph."""
    rest = list(takewhile(lambda own: own.paragraph == unit.paragraph, after))
    if (
        len(rest) > 1
        or len(rest) == len(after)
        or any(o.text.endswith(":") and stated[o.index] for o in rest)
    ):
        return None
    following, depth = after[len(rest) :], unit.block.depth + 1
    section = list(takewhile(lambda own: own.section == unit.section, following))
    starts = list({own.paragraph: own for own in reversed(section)}.values())[::-1]
    if len(section) == _REACH - len(rest) or not starts:
        return None
    if starts[0].block.depth == depth:
        return _items(starts, depth)
    if starts[0].block.kind == Kind.TABLE and unit.text.endswith(":"):
        rows = [own for own in section if own.paragraph == starts[0].paragraph]
        columns = rows[0].text.count(" | ")
        return Delivery(
            min(len(rows) - 1, columns or len(rows)), max(len(rows) - 1, columns + 1), rows[-1]
        )
    led = [
        own
        for own in starts
        if own.block.styled and own.block.styled[0][0] == 0 and not own.block.depth
    ]
    return _headed(led) if len(led) > 1 and led[0] is starts[0] else None


def _items(starts: Sequence[Unit], depth: int) -> Delivery:
    """A list that paragraphs or code interrupt may go on, so later items count as doubtful."""
    run = list(takewhile(lambda own: own.block.depth >= depth, starts))
    items, every = (
        [o for o in some if o.block.depth == depth and not o.block.continues and o.block.is_prose]
        for some in (run, starts if depth == 1 else run)
    )
    same = [own for own in every if own.block.numbered == starts[0].block.numbered]
    rejoins = any(own.block.is_opaque for own in starts[len(run) : len(run) + 1]) or len(items) == 1
    return Delivery(len(items), max(len(same) if rejoins else 0, len(items)), (items or run)[-1])


def _list_before(units: Sequence[Unit], unit: Unit) -> Delivery | None:
    near = [
        own
        for own in units[max(unit.index - _REACH, 0) : unit.index]
        if own.paragraph != unit.paragraph
    ]
    run = list(takewhile(lambda own: own.block.depth, reversed(near)))[::-1]
    if not run or unit.block.depth or len(run) > _REACH // 2:
        return None
    return _items(list({own.paragraph: own for own in run}.values()), 1)


def _counted_off(unit: Unit, count: Quantity, after: Sequence[Unit]) -> Delivery | None:
    """As in "First, ... Second, ..." and "One is ... The other is ..."."""
    reached, doubtful, last = 0, 0, unit
    for own in [unit, *takewhile(lambda own: own.section == unit.section, after)]:
        text = own.prose[count.end * (own is unit) :]
        if not reached and own.index - unit.index > 2:
            return None
        if not reached and own.index > unit.index and own.block.depth > unit.block.depth:
            return None
        was = reached
        for found in (counts.LATER_ORDINAL if reached else counts.ORDINAL).finditer(text):
            is_next = ORDINALS.index(found["word"].lower()) == reached
            if is_next and (reached < count.value or counts.ORDINAL.search(text)):
                reached += 1
        reached += not reached and own is not unit and bool(counts.ONE.search(text))
        if reached == 1 and counts.THE_OTHER.search(text):
            return Delivery(2, 2, own)
        if reached and reached == was and counts.LAST.search(text):
            is_near = own.paragraph - last.paragraph <= 1 and reached > 1
            return Delivery(reached + is_near, reached + doubtful + 1, own)
        if reached > was:
            doubtful, last = 0, own
        elif reached:
            opens = own.paragraph != after[own.index - unit.index - 2].paragraph
            pattern = counts.MORE if opens else counts.ONE_MORE
            doubtful += bool(pattern.search(" ".join(text.split()[:6])))
    if not reached or (len(after) == _REACH and after[-1].section == unit.section):
        return None
    goes_on = _has_ordinal([own for own in after if own.section != unit.section], reached)
    return None if goes_on else Delivery(reached, reached + doubtful, last)


def _has_ordinal(units: Sequence[Unit], index: int) -> bool:
    found = (own for unit in units for own in counts.LATER_ORDINAL.finditer(unit.text))
    return any(ORDINALS.index(own["word"].lower()) == index for own in found)


def _sections_after(unit: Unit, after: Sequence[Unit]) -> Delivery | None:
    """Where the count ends its section, and like headings follow."""
    rest = list(takewhile(lambda own: own.section == unit.section, after))
    if len(rest) > 1 or len(rest) == len(after) or (rest and unit.block.kind != Kind.HEADING):
        return None
    first = after[len(rest)].block.level
    headings = [own for own in after if own.block.kind == Kind.HEADING]
    run = list(takewhile(lambda own: own.block.level >= first, headings))
    is_cut = len(after) == _REACH and len(run) == len(headings)
    like = [own for own in run if own.block.level == first]
    is_lead = re.search(r"(?i):$|\b(?:here|these|following|below|are|in turn)\b", unit.text)
    numbered = counts.NUMBERED.match(like[0].text)
    is_announced = numbered or (is_lead and unit.block.is_prose)
    return _headed(like) if is_announced and len(like) > 1 and not is_cut else None


def _sentences_after(unit: Unit, count: Quantity, after: Sequence[Unit]) -> Delivery | None:
    """With no markers, each thing still needs a sentence or a clause of its own."""
    section = list(takewhile(lambda own: own.section == unit.section, after))
    rest = list(takewhile(lambda own: own.paragraph == unit.paragraph, section))
    tail = unit.prose[count.end :]
    if not rest or unit.block.depth or len(unit.prose.split()) > _LONGEST_ANNOUNCEMENT:
        return None
    if re.search(r"[,:;(—]| and ", tail) or "," in unit.prose or rest[-1].text.endswith(":"):
        return None
    closing = next(
        (at for at, own in enumerate(rest) if counts.CLOSES_A_RUN.search(own.text)), None
    )
    beyond = section[len(rest) :]
    if closing is not None:
        rest = rest[: closing + 1]
    elif any(own.block.depth or counts.ONE_MORE.search(own.text) for own in beyond[:8]) or (
        beyond and len(rest) != count.value - 1
    ):
        return None
    clauses = sum(len(re.findall(r";|, (?:and|or) (?:the|a|an) ", own.text)) for own in rest)
    has_series = any(re.search(r"\w, [^,]{2,30},? (?:and|or) ", own.text) for own in rest[:1])
    return None if has_series else Delivery(1, len(rest) + clauses, rest[-1])


def _headed(headings: Sequence[Unit]) -> Delivery:
    numbered = [own for own in headings if counts.NUMBERED.match(own.text)]
    if len(numbered) > 1 and numbered[0] is headings[0]:
        return Delivery(len(numbered), len(numbered), numbered[-1])
    own = list(takewhile(lambda own: not counts.CLOSING.match(own.text), headings)) or headings
    return Delivery(1, len(own), own[-1])


def _first_alone(unit: Unit, after: Sequence[Unit]) -> Iterator[Finding]:
    found = counts.FIRST.search(unit.prose)
    if not found or unit.block.depth or unit.is_quoted(found.start()) or unit.text.endswith(":"):
        return
    section = [own for own in after if own.section == unit.section]
    near = [own for own in section if own.paragraph <= unit.paragraph + 1]
    is_howto = any(own.block.is_opaque or own.block.depth for own in section)
    goes_on = (
        any(counts.SEQUEL.search(own.prose) for own in (unit, *near))
        or any(counts.SEQUEL.match(own.prose) for own in section)
        or any("other hand" in own.text for own in after)
        or _has_ordinal([unit, *after], 1)
    )
    if not is_howto and not goes_on:
        word = found["word"]
        message = (
            f'"{word}" makes the reader wait for a second point, and none comes. Add it, or drop '
            f'"{word}".'
        )
        yield finding(unit, found.span("word"), f"'{word}' has no sequel", message, 0.7)


def _never_resumed(statements: Statements, unit: Unit) -> Iterator[Finding]:
    """As in "we return to this below", where nothing below has its words."""
    found = pointers.FORETELL.search(unit.prose)
    if not found or not unit.block.is_prose or unit.is_quoted(found.start()):
        return
    keys = telling_words(unit.prose)
    if len(keys) < 3 and unit.index:
        keys += telling_words(statements.units[unit.index - 1].prose)
    end = statements.paragraphs[unit.paragraph][-1].index
    resumed = sum(statements.uses[key][-1] > end for key in keys if key in statements.uses)
    following = statements.units[end + 1 : end + 2]
    leads_in = following and (following[0].block.depth or following[0].block.is_opaque)
    if keys and resumed <= len(keys) // 4 and not leads_in:
        message = (
            "This promises more later, but the text never comes back to it. Add that part, or "
            "drop the promise."
        )
        yield finding(unit, found.span(), "promises what never comes", message, 0.7)
