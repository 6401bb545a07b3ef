"""`wrong-connective`: "however", "therefore" and the like, against the sense."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scipy.special import logsumexp

from segue.core.arrays import Floats
from segue.core.findings import Edit, Finding, Fix
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search
from segue.diagnosis.rule import Rank, Rule

# The first of each sense stands for it. Only a contrast is the opposite of the others: a reader
# forgives "also" for "therefore".
SENSES = {
    "a contrast": "however, nevertheless, nonetheless, in contrast, by contrast, conversely, "
    "on the other hand, on the contrary, even so, but, yet",
    "a consequence": "therefore, thus, hence, consequently, as a result, accordingly, "
    "for this reason",
    "more of the same": "in addition, moreover, furthermore, additionally, similarly, likewise",
    "an example": "for example, for instance",
}
_SENSE_OF = {word: number for number, own in enumerate(SENSES.values()) for word in own.split(", ")}
_STANDARD = [own.partition(",")[0] for own in SENSES.values()]
_WORDS = "|".join(sorted(_SENSE_OF, key=len, reverse=True))
_OPENING = re.compile(rf"(?i)({_WORDS})(?:,|(?<=thus|ence|fore)|(?<=but|yet)) (?!far\b|another\b)")
_INSERTED = re.compile(rf"[^,;:]{{2,60}}, ({_WORDS})(?<!but)(?<!yet), ")
_WORDS_READ = 24


class Connective(NamedTuple):
    sentence: int
    start: int
    end: int
    rest: int
    """Where the sentence goes on, past any comma."""


def _connectives(draft: Draft) -> Iterator[Connective]:
    for index, text in enumerate(draft.texts):
        follows_prose = draft.gaps[index] <= Gap.PARAGRAPH and not draft.quoted[index]
        if follows_prose and (found := _OPENING.match(text) or _INSERTED.match(text)):
            yield Connective(index, *found.span(1), found.end() - 1)


def _likelihoods(draft: Draft, connective: Connective) -> Floats:
    """For each sense: that of its word, and that of the rest of the sentence after it."""
    index, start, _, rest = connective
    text, lead = draft.texts[index], draft.lead_in(index)
    ending = " ".join(text[rest:].split()[:_WORDS_READ])
    openings = [f"{text[:start]}{word if start else word.capitalize()}," for word in _STANDARD]
    passages = [(*lead, *pieces) for own in openings for pieces in ([own], [own, ending])]
    return draft.log_probabilities(passages).reshape(len(SENSES), 2)


def _sense(draft: Draft, connective: Connective) -> int:
    return _SENSE_OF[draft.texts[connective.sentence][connective.start : connective.end].lower()]


def _context(draft: Draft, connective: Connective) -> dict[str, float]:
    """The odds of the opposite sense: from what comes before, and what the rest then adds."""
    likelihoods, is_contrast = _likelihoods(draft, connective), _sense(draft, connective) == 0

    def against(senses: Floats) -> float:
        return float(logsumexp(senses[1:]) - senses[0]) * (1 if is_contrast else -1)

    expected = against(likelihoods[:, 0])
    borne_out = against(likelihoods.sum(axis=1)) - expected
    return {"expected": expected, "borne out": borne_out, "contrast": float(is_contrast)}


SEARCH = Search("wrong-connective", _connectives, context=_context)


def _check(draft: Draft) -> Iterator[Finding]:
    is_first = not any(block.is_opaque for block in draft.document.blocks_before(0))
    if is_first and not draft.quoted[0] and (found := _OPENING.match(draft.texts[0])):
        yield Finding(
            sentence=0,
            reason=f"opens with '{found[1].lower()}', which needs something before it",
            message=f'"{found[1]}" leans on something said before, but the text starts here.',
            confidence=0.8,
            span=draft.span_of_words(0, found[1]),
        )
    for connective, confidence in SEARCH.found(draft):
        index, start, end, _ = connective
        word, sense = draft.texts[index][start:end], _sense(draft, connective)
        likely = 0 if sense else 1 + int(_likelihoods(draft, connective)[1:].sum(1).argmax())
        better = _STANDARD[likely].capitalize() if word[0].isupper() else _STANDARD[likely]
        span, names = draft.span_of_words(index, word), list(SENSES)
        comma = "," * (draft.texts[index][end] != ",")
        fix = Fix(f'Write "{better}"', (Edit(*span, better + comma),))
        yield Finding(
            sentence=index,
            reason=f"'{word}' goes against the sense",
            message=f'"{word}" promises {names[sense]}, but what follows reads as {names[likely]}.',
            confidence=confidence,
            span=span,
            related=draft.span(index - 1),
            fix=fix if draft.editor.source[span.start : span.end] == word else None,
        )


RULE = Rule(
    id=SEARCH.rule,
    summary='"However", "therefore" or the like goes against the sense.',
    check=_check,
    aspect="flow",
    rank=Rank.LINK,
    needs="default",
)
