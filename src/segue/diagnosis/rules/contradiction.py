"""`contradiction`: a sentence that denies an earlier one, in nearly its words."""

from collections.abc import Iterator

from rapidfuzz.fuzz import partial_ratio

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.echoes import are_opposed, echoes, has_new_code, new_particulars
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.words import is_negated
from segue.languages.language import words

_FEWEST_SHARED, _IN_ORDER = 2, 60
# With one of these, both sentences can be true.
_CONDITIONS = words(
    "if unless when whether while until otherwise some others sometimes may might could would "
    "should only but instead longer now later previously yet"
)


def _check(draft: Draft) -> Iterator[Finding]:
    for index, earlier in echoes(draft):
        denied = next((other for other in earlier if _denies(draft, index, other)), None)
        if denied is not None:
            yield Finding(
                sentence=index,
                reason=f"contradicts sentence {denied + 1}",
                message=f"This says the opposite of {draft.quote(denied)}",
                confidence=0.8,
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
        and _CONDITIONS.isdisjoint(set(said) ^ set(unsaid))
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
    severity="error",
    rank=Rank.PLAIN,
    languages=("en", "de"),
)
