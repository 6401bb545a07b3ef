"""`repetition`: a sentence that says again what an earlier one said.

Wording alone cannot tell a synonym from another fact, so a sentence with a new word is a
repetition only if the inference model finds that it follows from the earlier one.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from segue.core.findings import Finding, Fix, severity_of
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.echoes import differ_in_particulars, echoes, has_new_code, new_particulars
from segue.diagnosis.inference import Pair, near_pairs, pair_inferences, pair_tables
from segue.diagnosis.judging import Search
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.words import is_content
from segue.languages.english.wording import FILLER, REMINDER

_FEWEST_WORDS, _FEWEST_CONTENT_WORDS, _LEAST_SHARE = 4, 3, 0.6
_LONGEST_QUOTED_REFRAIN, _LONGEST_REFRAIN, _NEAR = 9, 6, 20


class _Repeat(NamedTuple):
    sentence: int
    original: int
    likeness: float


def _rewordings(draft: Draft) -> Iterator[Pair]:
    parts = _parts(draft)
    for index, earlier in draft.once(near_pairs):
        is_new = new_particulars(draft, index, earlier) or has_new_code(draft, index, earlier)
        units = (draft.units[at].index for at in (index, earlier))
        own, said = ({q.value for q in draft.statements.quantities[unit]} for unit in units)
        if not is_new and own <= said and not _is_meant(draft, parts, index, earlier):
            yield Pair(index, earlier)


REWORDINGS = Search("repetition", _rewordings, pair_tables, pair_inferences)


def _check(draft: Draft) -> Iterator[Finding]:
    yield from _copies(draft)
    for (index, earlier), confidence in REWORDINGS.found(draft) if draft.context else ():
        yield Finding(
            sentence=index,
            reason=f"makes the point of sentence {earlier + 1} again",
            message=f"This makes the same point as {draft.quote(earlier)} The reader looks for "
            "something new in it. Keep the better of the two.",
            confidence=confidence,
            severity=severity_of(confidence),
            span=draft.span(index),
            related=draft.span(earlier),
            fix=None
            if draft.editor.hidden_words(index)
            else draft.editor.deletion("Delete the repetition", index, index + 1),
        )


def _copies(draft: Draft) -> Iterator[Finding]:
    """Sentences in a row that repeat others in a row are one finding."""
    runs: list[list[_Repeat]] = []
    parts = _parts(draft)
    for index, earlier in echoes(draft):
        repeats = [
            _Repeat(index, other, likeness)
            for other in earlier
            if not _is_meant(draft, parts, index, other)
            and (likeness := _likeness(draft, index, other))
        ]
        if not repeats:
            continue
        paragraph = draft.paragraphs[index]
        best = max(repeats, key=lambda r: (r.likeness, r.original in paragraph, -r.original))
        if runs and runs[-1][-1][:2] == (index - 1, best.original - 1) and not draft.gaps[index]:
            runs[-1].append(best)
        else:
            runs.append([best])
    return (_finding(draft, run) for run in runs)


def _finding(draft: Draft, run: list[_Repeat]) -> Finding:
    (start, original, _), length = run[0], len(run)
    likeness = min(repeat.likeness for repeat in run)
    verb, words = ("repeats", "the same") if likeness == 1 else ("nearly repeats", "nearly these")
    earlier = f"sentences {original + 1} to {original + length}" * (length > 1)
    return Finding(
        sentence=start,
        length=length,
        reason=f"{verb} {earlier or f'sentence {original + 1}'}",
        message=f"This was said already, in {words} words: {draft.quote(original)} "
        "Keep one of them.",
        confidence=round(likeness, 3),
        span=draft.span(start, start + length),
        related=draft.span(original, original + length),
        fix=_fix(draft, run),
    )


def _fix(draft: Draft, run: list[_Repeat]) -> Fix | None:
    editor, start = draft.editor, run[0].sentence
    if any(editor.hidden_words(own) - editor.hidden_words(other) for own, other, _ in run):
        return None
    is_safe = all(
        other in draft.paragraphs[own] and editor.is_copy(own, other) and not draft.quoted[own]
        for own, other, _ in run
    )
    # Said again later on, "The remainder is 1" may speak of another division.
    is_refrain = run[-1].original + 1 < start and all(
        len(draft.words[repeat.sentence]) <= _LONGEST_REFRAIN for repeat in run
    )
    stop = start + len(run)
    return editor.deletion("Delete the repetition", start, stop, safe=is_safe and not is_refrain)


def _likeness(draft: Draft, index: int, earlier: int) -> float:
    """1 for the same words. Fewer of them, or a phrase moved to the other end, give less."""
    if len(draft.words[index]) < _FEWEST_WORDS or differ_in_particulars(draft, index, earlier):
        return 0
    if draft.words[index] == draft.words[earlier]:
        return 1
    if not draft.language.function_words:  # a dropped word may be a "not" that no list here holds
        return 0
    own, other = (FILLER.sub("", " ".join(draft.words[at])).split() for at in (index, earlier))
    is_within = Counter(own) <= Counter(other) and LCSseq.similarity(own, 2 * other) == len(own)
    content = sum(is_content(word, draft.language) for word in own)
    if not is_within or content < _FEWEST_CONTENT_WORDS or draft.in_list[index]:
        return 0
    share = len(own) / len(other)
    return 0.95 * share if share >= _LEAST_SHARE else 0


def _parts(draft: Draft) -> list[int]:
    """Paragraphs in a row share a number, until a label such as "On Windows:" comes between."""
    return [
        *accumulate(
            int(gap >= Gap.BLOCK or (gap == Gap.PARAGRAPH and not draft.editor.has_stop(index - 1)))
            for index, gap in enumerate(draft.gaps[:-1])
        )
    ]


def _is_meant(draft: Draft, parts: list[int], index: int, earlier: int) -> bool:
    """Parallel steps, warnings, conclusions, quotations and refrains are repeated on purpose."""
    length, paragraph = len(draft.words[index]), draft.paragraphs[index]
    if draft.texts[index].endswith(":"):
        return True
    is_refrain = index - earlier > 1 or "!" in draft.texts[index]
    if draft.quoted[index] and is_refrain and length <= _LONGEST_QUOTED_REFRAIN:
        return True
    if earlier in paragraph:
        return False
    if parts[index] != parts[earlier] and not _are_bullets_of_one_list(draft, index, earlier):
        return True
    opening = draft.paragraphs[0]
    closes_the_circle = earlier in opening and opening.stop < paragraph.start
    return bool(
        length <= _LONGEST_REFRAIN
        or draft.is_story
        or (draft.quoted[index] and draft.quoted[earlier])
        or (closes_the_circle and paragraph.stop == draft.n and not draft.in_list[index])
        or REMINDER.match(draft.texts[paragraph.start])
    )


def _are_bullets_of_one_list(draft: Draft, index: int, earlier: int) -> bool:
    """A numbered step may be taken twice, and longer items may each end alike."""
    document, depth = draft.document, draft.document.block_of(index).depth
    if not depth or index - earlier > _NEAR:
        return False
    blocks = document.blocks[
        document.sentences[earlier].block : document.sentences[index].block + 1
    ]
    return len(draft.paragraphs[index]) == len(draft.paragraphs[earlier]) == 1 and all(
        block.depth == depth and not block.numbered and not block.continues for block in blocks
    )


RULE = Rule(
    id="repetition",
    summary="A sentence says what was said already.",
    check=_check,
    aspect="repetition",
    rank=Rank.PLAIN,
    languages=None,
)
