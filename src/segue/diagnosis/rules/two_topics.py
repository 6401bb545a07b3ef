"""`two-topics`: a paragraph that turns to another subject."""

from collections.abc import Iterator, Sequence

from segue.core.arrays import Floats
from segue.core.findings import Finding, severity_of
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import Search, Spot, columns
from segue.diagnosis.links import changed_links
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.shifts import SHIFTS
from segue.diagnosis.topics import parting, setting

_FEWEST_WORDS, _SHORTEST_SUBJECT = 5, 15


def _spots(draft: Draft) -> Iterator[Spot]:
    """A subject has two sentences at least, and one alone is a stray. Speech, exclamations and
    scraps of references have no subject to turn from, or to."""
    for index, own in enumerate(draft.paragraphs):
        if not own.start + 1 < index < own.stop - 1 or draft.in_list[index]:
            continue
        are_full = all(len(draft.words[at]) >= _FEWEST_WORDS for at in (index - 1, index))
        before = sum(len(words) for words in draft.words[max(own.start, index - 5) : index])
        if (
            are_full
            and before >= _SHORTEST_SUBJECT
            and not draft.quoted[index - 1 : index + 1].any()
        ):
            yield Spot(index)


def _tables(draft: Draft, spots: Sequence[Spot]) -> dict[str, Floats]:
    rows = (setting(draft, index) | parting(draft, index) for (index,) in spots)
    return columns(rows) | {"shift": SHIFTS.odds(draft, spots)}


def _context(draft: Draft, spot: Spot) -> dict[str, float]:
    """Whether the next sentence still needs what came before the turn."""
    index = spot.sentence
    lead, own = draft.lead_in(index), draft.shown(index)
    return changed_links(
        draft, {"own": (index, lead, ()), "next": (index + 1, (*lead, own), (own,))}
    )


TURNS = Search("two-topics", _spots, _tables, _context)


def _check(draft: Draft) -> Iterator[Finding]:
    for (index,), confidence in TURNS.found(draft):
        start = draft.paragraphs[index].start
        yield Finding(
            sentence=index,
            reason="turns the paragraph to another subject",
            message=f"The paragraph that began {draft.quote(start)} turns to another subject here, "
            "and the reader looks for a link that is not there. Start a new paragraph.",
            confidence=confidence,
            severity=severity_of(confidence),
            span=draft.span(index),
            related=draft.span(start),
            fix=draft.editor.paragraph_break("Start a new paragraph here", index),
        )


RULE = Rule(
    id=TURNS.rule,
    summary="A paragraph turns to another subject.",
    check=_check,
    aspect="topic",
    rank=Rank.LINK,
    needs="light",
)
