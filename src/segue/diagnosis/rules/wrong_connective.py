"""`wrong-connective`: "however", "therefore" and the like, against the sense."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from segue.core.arrays import Floats
from segue.core.findings import Edit, Finding, Fix, severity_of
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.words import is_negated
from segue.languages.english.connectives import CONTRAST, INSERTED, OPENING, PLAIN, SENSE_OF, SENSES

_STANDARD = [own.partition(",")[0] for own in SENSES.values()]
_WORDS_READ = 18
_CLEAR_LEAD = 1.0  # nats, by which another sense must fit best to be proposed


class Connective(NamedTuple):
    sentence: int
    word: str
    start: int
    rest: int
    """Where the sentence goes on, past any comma."""

    @property
    def sense(self) -> int:
        return list(SENSES).index(SENSE_OF[self.word.lower()])


def _connectives(draft: Draft) -> Iterator[Connective]:
    for index, text in enumerate(draft.texts):
        follows_prose = draft.gaps[index] <= Gap.PARAGRAPH and not draft.quoted[index]
        found = follows_prose and (OPENING.match(text) or INSERTED.match(text))
        if found and found[1].lower() not in PLAIN:
            yield Connective(index, found[1], found.start(1), found.end())


def _likelihoods(draft: Draft, connective: Connective) -> tuple[Floats, Floats]:
    """Of each sense's word and then the writer's own, and of the sentence after each. The word is
    put first, where it says most."""
    index, word, start, rest = connective
    text, lead = draft.texts[index], draft.lead_in(index)
    opening = text[:start].rstrip(", ")
    is_name = opening and draft.document.sentences[index].tokens[0].pos == "PROPN"
    opening = opening if is_name or opening == "I" else opening[:1].lower() + opening[1:]
    ending = " ".join(f"{opening} {text[rest:]}".split()[:_WORDS_READ])
    words = (f"{own.capitalize()}," for own in (*_STANDARD, word))
    passages = [(*lead, *pieces) for own in words for pieces in ([own], [own, ending])]
    expected, borne_out = draft.log_probabilities(passages).reshape(-1, 2).T
    return expected, borne_out


def _context(draft: Draft, connective: Connective) -> dict[str, float]:
    """Whether what comes before leads to its sense, and whether the rest then bears it out."""
    (expected, borne_out), sense = _likelihoods(draft, connective), connective.sense
    index, is_contrast = connective.sentence, SENSE_OF[connective.word.lower()] == CONTRAST
    towards_contrast = borne_out[0] - borne_out[1:-1].mean()
    return {
        "expected": log_softmax(expected[:-1])[sense],
        "borne out": log_softmax(borne_out[:-1])[sense],
        "own word borne out": np.arcsinh(borne_out[-1] - borne_out[:-1].max()),
        "on the whole": log_softmax((expected + borne_out)[:-1])[sense],
        "contrast against it": np.arcsinh(towards_contrast) * (-1 if is_contrast else 1),
        "ease": borne_out.max() / min(len(draft.words[index]), _WORDS_READ),
        "code": bool(draft.code[index] or draft.code[index - 1]),
        "contrast": is_contrast,
        "opens": draft.gaps[index] > 0,
        "inserted": connective.start > 0,
        "negation": (is_negated(draft.words[index]) != is_negated(draft.words[index - 1]))
        * (-1 if is_contrast else 1),
        "meaning": 5 * draft.vectors[index] @ draft.vectors[index - 1],
    }


CONNECTIVES = Search("wrong-connective", _connectives, context=_context)


def _check(draft: Draft) -> Iterator[Finding]:
    is_first = not any(block.is_opaque for block in draft.document.blocks_before(0))
    found = is_first and not draft.quoted[0] and OPENING.match(draft.texts[0])
    if found and found[1].lower() != "so":
        yield Finding(
            sentence=0,
            reason=f"opens with '{found[1].lower()}', which needs something before it",
            message=f'"{found[1]}" leans on something said before, but the text starts here. '
            "Say that first, or drop the word.",
            confidence=0.8,
            span=draft.span_of_words(0, found[1]),
        )
    for connective, confidence in CONNECTIVES.found(draft):
        yield _finding(draft, connective, confidence)


def _finding(draft: Draft, connective: Connective, confidence: float) -> Finding:
    index, word, start, _ = connective
    span, senses, fix = draft.span_of_words(index, word), list(SENSES), None
    # By the rest alone: "however" is the likeliest word after almost anything.
    fits = _likelihoods(draft, connective)[1][:-1]
    second, best = np.argsort(fits)[-2:].tolist()
    advice = "and none follows. Drop it, or say how the two sentences connect."
    if best != connective.sense and fits[best] - fits[second] >= _CLEAR_LEAD:
        better = _STANDARD[best].capitalize() if word[0].isupper() else _STANDARD[best]
        advice = f'but what follows reads as {senses[best]}. Try "{better}".'
        has_comma = draft.texts[index][start + len(word)] == ","
        is_exact = draft.editor.source[span.start : span.end] == word
        if is_exact and draft.document.block_of(index).fixable and (has_comma or not start):
            fix = Fix(f'Write "{better}"', (Edit(*span, better + "," * (not has_comma)),))
    return Finding(
        sentence=index,
        reason=f"'{word}' goes against the sense",
        message=f'"{word}" promises {senses[connective.sense]}, {advice}',
        confidence=confidence,
        severity=severity_of(confidence),
        span=span,
        related=draft.span(index - 1),
        fix=fix,
    )


RULE = Rule(
    id=CONNECTIVES.rule,
    summary='"However", "therefore" or the like goes against the sense.',
    check=_check,
    aspect="flow",
    rank=Rank.LINK,
    needs="default",
)
