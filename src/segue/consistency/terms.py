"""An abbreviation or a coinage that is never explained, explained late, or explained two ways."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from segue.consistency.statements import Statements, finding
from segue.consistency.units import Unit
from segue.core.blocks import Kind
from segue.core.findings import Finding
from segue.languages.english import abbreviations
from segue.languages.english.abbreviations import Definition
from segue.languages.english.lexicon import works_using
from segue.languages.english.stems import content_words

_FEW_UNKNOWN = 2  # a text with more is written for insiders, who know them
_REACH = 50  # units, within which its spelling is sought
_SHOUTED = re.compile(r"\b([A-Z]{2,})[ ,:]+(?!\1)[A-Z]{2,}\b")
_IN_A_NAME = re.compile(r" (?:\d|[A-Z][a-z])")


class Use(NamedTuple):
    unit: Unit
    start: int
    end: int
    definition: Definition | None


def abbreviations_in(statements: Statements) -> dict[str, list[Use]]:
    uses = defaultdict(list)
    for unit in statements.units:
        for found in abbreviations.ABBREVIATION.finditer(unit.prose):
            if not _SHOUTED.search(unit.prose, max(found.start() - 12, 0), found.end() + 12):
                definition = abbreviations.definition_at(unit.prose, found)
                uses[found["short"]].append(Use(unit, *found.span(), definition))
    return uses


def defined_terms(statements: Statements) -> set[str]:
    uses = abbreviations_in(statements)
    return {short for short, own in uses.items() if any(use.definition for use in own)}


def undefined_terms(statements: Statements) -> Iterator[Finding]:
    uses = abbreviations_in(statements)
    unknown = {}
    has_code = any(u.block.kind == Kind.CODE or u.block.verbatim for u in statements.units)
    for short, own in uses.items():
        yield from _explained_twice(short, own)
        if abbreviations.is_well_known(short):
            continue
        if has_code and short in abbreviations.PROGRAMMERS_KNOW:
            continue
        if any(use.definition for use in own):
            yield from _explained_late(short, own)
        elif _needs_explaining(statements, short, own):
            unknown[short] = own
    for short, own in unknown.items():
        yield from _never_explained(statements, short, own, len(unknown) > _FEW_UNKNOWN)
    yield from _coined_late(statements)


def _explained_twice(short: str, uses: list[Use]) -> Iterator[Finding]:
    spelled = [(use, use.definition.long_form) for use in uses if use.definition]
    spelled = [(use, form) for use, form in spelled if form]
    for use, form in spelled[1:]:
        (first, original) = spelled[0]
        if {key[:4] for key in content_words(form)} != {key[:4] for key in content_words(original)}:
            message = (
                f'{short} stands for "{form}" here, but for "{original}" earlier. Keep to one.'
            )
            related = first.unit.place(first.start, first.end)
            start = use.unit.text.index(form)
            yield finding(
                use.unit,
                (start, start + len(form)),
                f"{short} has two meanings",
                message,
                0.9,
                related,
            )
            return


def _explained_late(short: str, uses: list[Use]) -> Iterator[Finding]:
    """A title may use what its first paragraph explains."""
    defined = next(use for use in uses if use.definition)
    first = next(use for use in uses if use.unit.block.is_prose or use is defined)
    assert defined.definition
    if defined.unit.index > first.unit.index + 1 and defined.definition.long_form:
        message = (
            f"{short} is used here, but explained only later. "
            f'Write "{defined.definition.long_form} ({short})" at this first use.'
        )
        related = defined.unit.place(defined.start, defined.end)
        yield finding(
            first.unit, first[1:3], f"{short} is explained too late", message, 0.8, related
        )


def _needs_explaining(statements: Statements, short: str, uses: list[Use]) -> bool:
    """A link explains, and so does code. A product's name, or a title's subject, needs nothing."""
    prose = [use for use in uses if use.unit.block.is_prose]
    is_linked = any(
        re.search(rf"\[[^\]]*{short}[^\]]*\][(\[]|>{short}s?</a", u.unit.markup) for u in uses
    )
    is_name = all(
        _IN_A_NAME.match(use.unit.text, use.end)
        or re.search(r". [A-Z][a-z]+ $", use.unit.text[: use.start])
        for use in prose
    )
    is_title = uses[0].unit.index == 0 and uses[0].unit.block.kind == Kind.HEADING
    is_code = any(short in u.text and short not in u.prose for u in statements.units)
    is_quoted = all(use.unit.block.kind == Kind.QUOTE for use in prose)
    return not (is_linked or is_name or is_title or is_code or is_quoted)


def _never_explained(
    statements: Statements, short: str, uses: list[Use], for_insiders: bool
) -> Iterator[Finding]:
    first = next(use for use in uses if use.unit.block.is_prose)
    message, related = f"{short} is never explained. Spell it out here, or use plain words.", None
    precision = 0.5 if for_insiders or _may_be_a_name(statements, short, first) else 0.8
    # Two initials are met by chance.
    for unit in statements.units[: (first.unit.index + _REACH) * (len(short) > 2)][-2 * _REACH :]:
        if span := next(abbreviations.spellings(short, unit.text), None):
            if 0 <= first.unit.index - unit.index <= 1:
                return
            form, related = unit.text[slice(*span)], unit.place(*span)
            message = f'{short} is never explained. If it means "{form}", write "{form} ({short})".'
            break
    yield finding(
        first.unit, first[1:3], f"{short} is never explained", message, precision, related
    )


def _may_be_a_name(statements: Statements, short: str, use: Use) -> bool:
    """Of a firm or a product, such as HSBC, which nobody spells out."""
    before, prose = use.unit.text[max(use.start - 30, 0) : use.start], use.unit.prose
    if not short.isupper() or abbreviations.NAMES_A_KIND.search(prose, use.end, use.end + 40):
        return True
    if len(short) == 2:
        return not abbreviations.AS_A_THING.search(before.split(" ")[-2:][0] + " ")
    if abbreviations.AS_A_THING.search(before):
        return False
    company = len(statements.names[use.unit.index]) + len(abbreviations.ABBREVIATION.findall(prose))
    return company > 2 or bool(works_using(short) or abbreviations.AS_A_NAME.search(before))


def _coined_late(statements: Statements) -> Iterator[Finding]:
    for unit in statements.units:
        for found in abbreviations.COINED.finditer(unit.prose):
            term, keys = found["term"], list(content_words(found["term"]))
            if not keys:
                continue
            pattern = re.compile(rf"(?i)\b{re.escape(term.removesuffix('s'))}s?\b")
            earlier = (statements.units[at] for at in statements.uses.get(keys[-1], ()))
            uses = (
                (own, use)
                for own in earlier
                if own.index < unit.index - 1 and own.block.is_prose
                if (use := pattern.search(own.prose))
            )
            if (first := next(uses, None)) and (len(keys) > 1 or '"' in found[0]):
                message = (
                    f'"{term}" is used here, but explained only later. Explain it at this first '
                    f"use."
                )
                reason, related = f"'{term}' is explained too late", unit.place(*found.span("term"))
                yield finding(first[0], first[1].span(), reason, message, 0.7, related)
