"""`contradiction`: a sentence that denies an earlier one."""

from collections.abc import Iterator

from rapidfuzz.fuzz import partial_ratio

from segue.core.findings import Finding, severity_of
from segue.diagnosis.draft import Draft
from segue.diagnosis.echoes import are_opposed, echoes, has_new_code, new_particulars
from segue.diagnosis.inference import Pair, near_pairs, pair_inferences, pair_tables
from segue.diagnosis.judging import Search
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.words import is_negated
from segue.languages.english.claims import may_both_hold
from segue.languages.english.wording import CONDITIONS

_FEWEST_SHARED, _IN_ORDER = 3, 75
_BY_WORDS = 0.7


def _unexcused(draft: Draft) -> Iterator[Pair]:
    pairs = () if draft.is_story else draft.once(near_pairs)
    return (p for p in pairs if not may_both_hold(draft.texts[p.earlier], draft.texts[p.sentence]))


DENIALS = Search("contradiction", _unexcused, pair_tables, pair_inferences)


def _check(draft: Draft) -> Iterator[Finding]:
    for index, earlier in echoes(draft):
        denied = next((other for other in earlier if _denies(draft, index, other)), None)
        if denied is not None:
            yield _finding(draft, index, denied, _BY_WORDS)
    for (index, denied), confidence in DENIALS.found(draft) if draft.context else ():
        yield _finding(draft, index, denied, confidence)


def _finding(draft: Draft, index: int, denied: int, confidence: float) -> Finding:
    return Finding(
        sentence=index,
        reason=f"contradicts sentence {denied + 1}",
        message=f"This seems to deny {draft.quote(denied)} Correct one of the two, or say when "
        "each holds.",
        confidence=confidence,
        severity=severity_of(confidence),
        span=draft.span(index),
        related=draft.span(denied),
    )


def _denies(draft: Draft, index: int, earlier: int) -> bool:
    own, other = draft.content[index], draft.content[earlier]
    said, unsaid = draft.words[earlier], draft.words[index]
    is_opposed = are_opposed(said, unsaid)
    return (
        (is_negated(said) != is_negated(unsaid)) != is_opposed
        and len(own & other) >= max(_FEWEST_SHARED, len(own) - is_opposed, 0.25 * len(other))
        and partial_ratio(said, unsaid) >= _IN_ORDER
        and CONDITIONS.isdisjoint(set(said) ^ set(unsaid))
        and not may_both_hold(draft.texts[earlier], draft.texts[index])
        and not {"if", "when"} & {said[0], unsaid[0]}
        and not new_particulars(draft, index, earlier)
        and not has_new_code(draft, index, earlier)
        and draft.sections[index] == draft.sections[earlier]
        and all(_is_claim(draft, sentence) for sentence in (index, earlier))
    )


def _is_claim(draft: Draft, index: int) -> bool:
    is_statement = not draft.texts[index].endswith(("?", ":"))
    return is_statement and not draft.quoted[index] and not draft.in_list[index]


RULE = Rule(
    id="contradiction",
    summary="A sentence denies an earlier one.",
    check=_check,
    aspect="topic",
    rank=Rank.PLAIN,
    languages=("en", "de"),
)
