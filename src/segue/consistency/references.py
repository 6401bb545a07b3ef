"""A pointer to a part that is not there, or is on the other side."""

import re
from collections.abc import Iterator, Sized

from rapidfuzz.fuzz import ratio

from segue.consistency.parts import Parts, kind_of
from segue.consistency.statements import Statements, finding
from segue.consistency.units import Unit
from segue.core.findings import Finding, Span
from segue.languages.english import pointers
from segue.languages.english.lexicon import rarity
from segue.languages.english.stems import content_words, stem

_LINK = re.compile(r"\]\((?!#)|\]\[|<a |:ref:|:doc:|`_|\\href|https?://")
_REMEDY = "Add it, or correct the reference."
# Writers call any display a list, and draw figures and tables as code.
_STAND_INS = {
    "table": ("code", "figure"),
    "figure": ("drawing",),
    "list": ("table", "code"),
    "code": ("figure", "quote"),
    "display": ("table", "figure", "list", "code", "quote"),
}
_TELLING = 3.0  # the rarity from which a word says what a passage is about


def dead_references(statements: Statements) -> Iterator[Finding]:
    """One finding for each missing part, however often the text points at it."""
    parts, reported = Parts(statements), set[str]()
    is_whole = not pointers.LARGER_WORK.search(" ".join(u.text for u in statements.units))
    for unit in statements.units:
        if unit.block.is_prose and not _LINK.search(unit.markup):
            found = (
                *_labels(unit, parts, is_whole),
                *_sections(unit, parts, is_whole),
                *_sides(statements, unit, parts),
                *_recalls(statements, unit, is_whole),
            )
            if found and (found[0].related or found[0].reason not in reported):
                reported.add(found[0].reason)
                yield found[0]


def _labels(unit: Unit, parts: Parts, is_whole: bool) -> Iterator[Finding]:
    """As in "step 4" and "Table 3"."""
    text = unit.prose
    for found in pointers.LABEL.finditer(text):
        kind, number = kind_of(found["kind"]), found["number"].upper()
        if (
            pointers.ELSEWHERE_AFTER.match(text, found.end())
            or pointers.ELSEWHERE_BEFORE.search(text[: found.start()][-20:])
            or pointers.ANOTHER_DOCUMENT.search(text)
            or unit.is_quoted(found.start())
        ):
            continue
        known = _numbered(parts, kind)
        if (target := known.get(number)) and target is not unit:
            side = re.compile(rf",? \(?{pointers.SIDE}").match(text, found.end())
            if side and _is_back(side["side"]) != (target.index < unit.index) and kind != "step":
                yield _wrong_side(unit, found.start(), side.end(), target.span)
        elif not target and not _may_exist(parts, kind, number, is_whole):
            last = next(reversed(known.values()), None)
            has = f"Its last is {list(known)[-1]}. " if known and kind != "section" else ""
            message = f'This text has no "{found[0]}". {has}{_REMEDY}'
            reason = f"there is no {found[0]}"
            yield finding(unit, found.span(), reason, message, 0.85, last.span if last else None)


def _numbered(parts: Parts, kind: str) -> dict[str, Unit]:
    if kind in ("step", "section"):
        return parts.labels["item"] | parts.labels["heading"] | parts.labels[kind]
    if kind == "appendix":
        return {n: u for n, u in parts.labels["heading"].items() if n.isalpha()} | parts.labels[
            kind
        ]
    return parts.labels[kind]


def _may_exist(parts: Parts, kind: str, number: str, is_whole: bool) -> bool:
    """Typesetters number what the source does not, and a book's parts are in other files."""
    first = re.split("[.-]", number)[0]
    is_foreign = not any(re.split("[.-]", own)[0] == first for own in _numbered(parts, kind))
    if is_foreign and (kind == "chapter" or not is_whole or (kind == "section" and "." in number)):
        return kind != "section" or not is_whole or not parts.labels["heading"]
    if kind in ("step", "section") and _numbered(parts, kind):
        return (
            kind == "section" and not parts.labels["heading"] and _is_within(number, parts.headings)
        )
    unnumbered: dict[str, Sized] = {"listing": parts.places["code"], "section": parts.headings}
    if kind == "step":  # steps may be told in prose, or be those of a known method
        return not parts.places["list"] or _is_within(number, parts.places["list"])
    return not parts.labels[kind] and _is_within(number, unnumbered.get(kind, parts.places[kind]))


def _is_within(number: str, parts: Sized) -> bool:
    return bool(parts) and (not number.isdigit() or int(number) <= len(parts))


def _sections(unit: Unit, parts: Parts, is_whole: bool) -> Iterator[Finding]:
    """As in "the Exit codes section below"."""
    for found in (found for each in pointers.SECTIONS for found in each.finditer(unit.prose)):
        name, side, start = found["name"], found["side"], found.start("name")
        keys = content_words(name).keys() - set(map(stem, pointers.UNNAMED))
        is_elsewhere = (
            not is_whole
            or pointers.ELSEWHERE_AFTER.match(unit.prose, found.end())
            or pointers.ANOTHER_DOCUMENT.search(unit.prose)
        )
        # "Later" and "earlier" also tell of time.
        is_placed = side in ("above", "below") or (side and "section" in found[0])
        if not keys or not (is_placed or (found["cites"] and not is_elsewhere)):
            continue
        targets = [h.unit for h in parts.headings if h.unit is not unit and _names(keys, h.text)]
        if not targets:
            message = f'This text has no section on "{name}". {_REMEDY}'
            yield finding(unit, found.span("name"), f"there is no section '{name}'", message, 0.8)
        elif side and all(_is_back(side) != (own.index < unit.index) for own in targets):
            yield _wrong_side(unit, start, found.end(), targets[0].span)


def _names(keys: set[str], heading: str) -> bool:
    own = content_words(heading)
    met = sum(any(key[:5] == word[:5] or ratio(key, word) > 85 for word in own) for key in keys)
    return met > len(keys) / 2 or 0 < met == len(own)


def _sides(statements: Statements, unit: Unit, parts: Parts) -> Iterator[Finding]:
    """As in "the table below"."""
    for found in pointers.PART.finditer(unit.prose):
        noun = found["noun"].lower()
        kinds = (k for k, nouns in pointers.KINDS.items() if {noun, noun[:-1]} & nouns)
        kind, side = next(kinds, None), (found["side"] or "below").lower()
        if not kind or side in ("earlier", "later", "previously") or unit.is_quoted(found.start()):
            continue
        is_back, here = _is_back(side), unit.span.start
        own = [at for at in parts.places[kind] if (at <= here) == is_back]
        near = [at for k in _STAND_INS[kind] for at in parts.places[k] if (at <= here) == is_back]
        leads_in = (not is_back and ":" in unit.text) or found["following"]
        uses = statements.uses.get(stem(noun), [])
        is_named = any(at != unit.index and (at < unit.index) == is_back for at in uses)
        # Only a table or a figure cannot be given in prose.
        in_prose = leads_in or (kind == "display" and (is_named or noun.startswith("example")))
        if own or near or (in_prose and kind not in ("table", "figure")):
            continue
        if parts.places[kind]:
            start = min(parts.places[kind], key=lambda at: abs(at - here))
            first = next(u for u in statements.units if u.span.end > start)
            yield _wrong_side(unit, *found.span(), first.span)
        else:
            message = f"There is no {noun} {'above' if is_back else 'below'}. {_REMEDY}"
            precision = 0.5 if noun in ("steps", "code", "command") else 0.8
            yield finding(unit, found.span(), f"there is no {noun} {side}", message, precision)
    for found in pointers.SEEN_IN.finditer(unit.prose):
        kind = "table" if found["noun"].lower() == "table" else "figure"
        is_there = any(parts.places[own] for own in (kind, *_STAND_INS[kind]))
        if not is_there and not pointers.ANOTHER_DOCUMENT.search(unit.prose):
            message = f"This text has no {found['noun']}. {_REMEDY}"
            yield finding(unit, found.span("noun"), f"there is no {found['noun']}", message, 0.7)


def _recalls(statements: Statements, unit: Unit, is_whole: bool) -> Iterator[Finding]:
    """As in "the driver I recommended earlier", where nothing earlier speaks of a driver."""
    found = pointers.RECALL.search(unit.prose)
    if not found or not is_whole or unit.is_quoted(found.start()):
        return
    if found[0].lower().startswith("as "):
        subject = unit.prose
    elif found[0].lower().startswith(("aforem", "above-")):
        subject = " ".join(unit.prose[found.end() :].split()[:3])
    else:
        subject = " ".join(unit.prose[: found.start()].split()[-2:])
    keys = telling_words(subject)
    known = sum(statements.uses.get(key, [unit.index])[0] < unit.index for key in keys)
    if keys and known <= len(keys) // 4:
        message = (
            "This is spoken of as said before, but nothing earlier says it. Say it first, or "
            "drop the pointer."
        )
        yield finding(unit, found.span(), "recalls what was never said", message, 0.7)


def telling_words(text: str) -> list[str]:
    words = content_words(text).items()
    return [key for key, word in words if key not in pointers.SIGNPOSTS and rarity(word) > _TELLING]


def _is_back(side: str) -> bool:
    return side.lower() in pointers.BACK or side.endswith("top")


def _wrong_side(unit: Unit, start: int, end: int, target: Span) -> Finding:
    side = "earlier" if target.start < unit.span.start else "later"
    message = f'"{unit.text[start:end]}" points the wrong way: it comes {side} in the text.'
    return finding(unit, (start, end), "points the wrong way", message, 0.85, target)
