"""What to do at a weak text's weakest places, where no rule names a fault."""

import re
from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.core.findings import Finding
from segue.core.results import Term
from segue.diagnosis.draft import Draft, Gap
from segue.languages.english.claims import CLAUSE_JOINT

_MOST_TIPS, _FEWEST_WORDS = 3, 4
_SHORT, _RUN_ON, _CLAUSES = 10, 40, 4  # words; words; joints
_SOUND_LINK, _EARLY = 0.6, 4  # a link's score; tokens
_CONFIDENCE = 0.4


def tips(
    draft: Draft, links: Floats, terms: Sequence[Term], findings: Sequence[Finding]
) -> list[Finding]:
    """Each on a sentence of running prose that no finding touches, and each of another kind."""
    costs = np.zeros(draft.n)
    for term in terms:
        costs[term.sentence] -= term.value
    taken = {f.sentence + step for f in findings for step in range(f.length + 1)}
    found: dict[str, Finding] = {}
    for index in np.argsort(-costs, kind="stable")[: 5 * _MOST_TIPS].tolist():
        is_prose = not (draft.quoted[index] or draft.in_list[index])
        if index in taken or not is_prose or len(draft.words[index]) < _FEWEST_WORDS:
            continue
        has_weak_link = draft.gaps[index] <= Gap.PARAGRAPH and links[index - 1] < _SOUND_LINK
        advice = _on_its_length(draft, index) or (has_weak_link and _on_its_link(draft, index))
        if advice and advice[0] not in found and len(found) < _MOST_TIPS:
            taken |= {index - 1, index + 1}
            found[advice[0]] = Finding(
                sentence=index,
                reason=advice[0],
                message=advice[1],
                severity="suggestion",
                confidence=_CONFIDENCE,
                span=draft.span(index),
                related=draft.span(index - 1) if has_weak_link else None,
            )
    return sorted(found.values(), key=lambda tip: tip.sentence)


def _on_its_length(draft: Draft, index: int) -> tuple[str, str] | None:
    length, joints = len(draft.words[index]), len(CLAUSE_JOINT.findall(draft.texts[index]))
    if length < _RUN_ON or joints < _CLAUSES:
        return None
    return (
        "split this sentence",
        f"Split these {length} words: give each point a sentence of its own.",
    )


def _on_its_link(draft: Draft, index: int) -> tuple[str, str]:
    early = re.findall(r"\w+", draft.texts[index].lower())[:_EARLY]
    needs = (n.words for n in draft.cues[index].needs if n.kind == "pronoun" and n.words in early)
    if pronoun := next(needs, None):
        return (
            f"say what '{pronoun}' stands for",
            f'Say who or what "{pronoun}" is. The reader has to search back for it.',
        )
    if draft.gaps[index]:
        return (
            "open this paragraph with its point",
            "Open this paragraph with its point, and say how that follows from the one before.",
        )
    before, own = draft.weighted_words[index - 1], draft.weighted_words[index]
    if max(len(draft.words[at]) for at in (index - 1, index)) <= _SHORT:
        return (
            f"join it to sentence {index}",
            'Join this sentence to the one before, with "because", "but" or "so", to show how '
            "they connect.",
        )
    if before.keys() & own.keys():
        return (
            f"say how it follows from sentence {index}",
            "Say how this follows from the sentence before: is it a reason, an example or a new "
            "point? Open with a word that tells.",
        )
    return (
        f"tie it to sentence {index}",
        f"This picks up nothing from {draft.quote(index - 1)} Start it from something that "
        "sentence names, or begin a new paragraph.",
    )
