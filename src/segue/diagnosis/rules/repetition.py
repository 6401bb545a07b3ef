"""`repetition`: a sentence that says again what an earlier one said."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.echoes import are_opposed, echoes, has_new_code, new_particulars, swap_roles
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.words import is_negated

_FEWEST_WORDS, _FEWEST_CONTENT_WORDS = 4, 3
_LONGEST_REFRAIN, _MOST_WORDS_LOST = 10, 2
_FEWEST_WORDS_AFAR, _NEAR = 7, 20
_LEAST_KEPT, _LEAST_LIKENESS, _LEAST_AFAR = 0.6, 0.74, 0.8


class _Repeat(NamedTuple):
    sentence: int
    original: int
    likeness: float


def _check(draft: Draft) -> Iterator[Finding]:
    """Sentences in a row that repeat others in a row are one finding."""
    runs: list[list[_Repeat]] = []
    for index, earlier in echoes(draft):
        repeats = [_Repeat(index, other, _likeness(draft, index, other)) for other in earlier]
        best = max(repeats, key=lambda repeat: (repeat.likeness, -repeat.original))
        follows = runs and runs[-1][-1][:2] == (index - 1, best.original - 1)
        if best.likeness and follows and not draft.gaps[index]:
            runs[-1].append(best)
        elif best.likeness:
            runs.append([best])
    return (_finding(draft, run) for run in runs)


def _finding(draft: Draft, run: list[_Repeat]) -> Finding:
    (start, original, _), length = run[0], len(run)
    likeness = min(repeat.likeness for repeat in run)
    verb, words = ("repeats", "the same") if likeness == 1 else ("nearly repeats", "nearly these")
    earlier = f"sentences {original + 1} to {original + length}" * (length > 1)
    added = max(len(draft.content[own] - draft.content[other]) for own, other, _ in run)
    hidden = draft.editor.hidden_words
    loses_nothing = added <= _MOST_WORDS_LOST and all(hidden(a) <= hidden(b) for a, b, _ in run)
    fix = draft.editor.deletion("Delete the repetition", start, start + length)
    return Finding(
        sentence=start,
        length=length,
        reason=f"{verb} {earlier or f'sentence {original + 1}'}",
        message=f"This was said already, in {words} words: {draft.quote(original)}",
        confidence=round(likeness, 3),
        span=draft.span(start, start + length),
        related=draft.span(original, original + length),
        fix=fix if loses_nothing else None,
    )


def _likeness(draft: Draft, index: int, earlier: int) -> float:
    """1 for the same words, and 0 unless the later sentence adds next to nothing."""
    words, own, other = draft.words[index], draft.content[index], draft.content[earlier]
    if len(words) < _FEWEST_WORDS or _is_meant(draft, index, earlier):
        return 0
    if has_new_code(draft, index, earlier):
        return 0
    if words == draft.words[earlier]:
        return 1
    if _differs_in_substance(draft, index, earlier) or draft.in_list[index]:  # items are parallel
        return 0
    shared = len(own & other)
    # A word that the text uses elsewhere is more likely a subject of its own than a synonym.
    added = sum(1 + 0.5 * (draft.content_uses[word] > 1) for word in own - other)
    kept, covered = shared / (shared + added or 1), shared / (len(other) or 1)
    in_order = LCSseq.similarity(words, draft.words[earlier]) / len(draft.words[earlier])
    likeness = (kept + (covered + in_order) / 2) / 2 if covered < 1 else kept
    least = _LEAST_AFAR if _is_afar(draft, index, earlier) else _LEAST_LIKENESS
    is_alike = shared >= _FEWEST_CONTENT_WORDS and kept >= _LEAST_KEPT and likeness >= least
    return 0.95 * likeness if is_alike else 0


def _differs_in_substance(draft: Draft, index: int, earlier: int) -> bool:
    own, other = draft.words[index], draft.words[earlier]
    return (
        is_negated(own) != is_negated(other)
        or are_opposed(own, other)
        or swap_roles(own, other)
        or bool(new_particulars(draft, index, earlier))
        or draft.texts[index].endswith("?") != draft.texts[earlier].endswith("?")
    )


def _is_afar(draft: Draft, index: int, earlier: int) -> bool:
    return draft.sections[index] != draft.sections[earlier] or index - earlier > _NEAR


def _is_meant(draft: Draft, index: int, earlier: int) -> bool:
    """Quotations, refrains and the standing phrases of a manual are repeated on purpose."""
    if draft.quoted[index] and index - earlier > 1 and len(draft.words[index]) < _LONGEST_REFRAIN:
        return True
    if draft.quoted[index] and draft.quoted[earlier] and earlier not in draft.paragraphs[index]:
        return True
    leads_in = draft.texts[index].endswith(":")
    is_parallel = (
        _is_afar(draft, index, earlier) or Gap.BLOCK in draft.gaps[earlier + 1 : index + 1]
    )
    return leads_in or (is_parallel and len(draft.words[index]) < _FEWEST_WORDS_AFAR)


RULE = Rule(
    id="repetition",
    summary="A sentence says what was said already.",
    check=_check,
    aspect="repetition",
    rank=Rank.PLAIN,
)
