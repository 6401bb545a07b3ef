"""`term-drift`: the snapshot becomes "the checkpoint"."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from segue.consistency.suspects import Suspect
from segue.core.arrays import Floats
from segue.core.document import Mention, Token
from segue.core.findings import Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import Search, columns
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.substitution import preference
from segue.languages.english.claims import DEFINITE
from segue.languages.english.lexicon import rarity
from segue.languages.english.stems import stem
from segue.signals.meanings import meanings

_RIVALS, _RECENT_TERMS, _LEAST_COSINE = 2, 40, 0.3


class Term(NamedTuple):
    sentence: int
    words: str
    head: str
    is_plural: bool
    is_definite: bool
    is_bare: bool
    """Nothing after it says which one is meant."""
    governor: str


class Drift(NamedTuple):
    sentence: int
    new: Term
    old: Term
    """Its latest use."""
    evidence: dict[str, float]


def _term(index: int, tokens: Sequence[Token], mention: Mention) -> Term | None:
    """A noun with the words that classify it: "cash sheet" in "the same cash sheet"."""
    head, start = tokens[mention.head], mention.head
    if mention.is_modifier or head.pos != "NOUN" or not head.text.isalpha():
        return None
    while start > max(mention.start, mention.head - 2) and tokens[start - 1].dep in (
        "compound",
        "amod",
    ):
        start -= 1
    is_definite = start > 0 and tokens[start - 1].text.lower() in DEFINITE
    words = " ".join(token.text for token in tokens[start : mention.head + 1])
    is_bare, governor = mention.end == mention.head + 1, tokens[head.head].lemma
    return Term(
        index, words, stem(head.text.lower()), head.tag == "NNS", is_definite, is_bare, governor
    )


def _drifts(draft: Draft) -> Iterator[Drift]:
    """A thing that is spoken of as known, in words that are new, and the known things like it."""
    terms = [
        term
        for index, sentence in enumerate(draft.document.sentences)
        for mention in sentence.mentions
        if (term := _term(index, sentence.tokens, mention)) and term.words in draft.texts[index]
    ]
    heads, phrases = Counter(t.head for t in terms), Counter(t.words.lower() for t in terms)
    uses, latest, fullest = draft.statements.uses, dict[str, Term](), dict[str, Term]()
    for term in terms:
        is_new = uses.get(term.head, [-1])[0] == draft.units[term.sentence].index
        rivals = [
            old for old in latest.values() if old.head not in draft.units[term.sentence].content
        ]
        if is_new and term.is_definite and term.is_bare and rivals:
            named = [fullest[old.head] for old in rivals]
            new, *olds = meanings([f"the {own.words.lower()}" for own in (term, *named)])
            cosines = np.array(olds) @ new
            for at in np.argsort(-cosines)[:_RIVALS].tolist():
                if cosines[at] > _LEAST_COSINE:
                    evidence = _evidence(draft, term, rivals[at], named[at], heads)
                    evidence |= {
                        "alike": 10 * cosines[at],
                        "most alike": 10 * (cosines[at] - cosines.max()),
                        "stands out": 10 * (cosines[at] - cosines.mean()),
                    }
                    yield Drift(term.sentence, term, named[at], evidence)
        if heads[term.head] > 1 or " " in term.words:
            latest.pop(term.head, None)
            latest = dict([*latest.items(), (term.head, term)][-_RECENT_TERMS:])
            usual = fullest.get(term.head, term)
            fullest[term.head] = max(
                term, usual, key=lambda t: phrases[t.words.lower()] + (" " in t.words) / 2
            )


def _evidence(
    draft: Draft, new: Term, last: Term, old: Term, heads: Counter[str]
) -> dict[str, float]:
    vectors = draft.vectors
    return {
        "old uses": np.log(heads[old.head]),
        "new uses": np.log(heads[new.head]),
        "old returns": draft.statements.uses.get(old.head, [0])[-1]
        > draft.units[new.sentence].index,
        "distance": np.log(new.sentence - last.sentence + 1),
        "same paragraph": last.sentence in draft.paragraphs[new.sentence],
        "old is definite": last.is_definite,
        "same number": new.is_plural == last.is_plural,
        "plural": new.is_plural,
        "same verb": new.governor == last.governor,
        "new compound": " " in new.words,
        "old compound": " " in old.words,
        "both compound": " " in new.words and " " in old.words,
        "new rarity": rarity(new.words.split()[-1]) / 2,
        "old rarity": rarity(old.words.split()[-1]) / 2,
        "sentences alike": 5 * float(vectors[new.sentence] @ vectors[last.sentence]),
        "quoted": draft.quoted[new.sentence],
    }


def _suspect(draft: Draft, drift: Drift) -> Suspect:
    new, old = drift.new, drift.old
    start, other = (draft.texts[own.sentence].index(own.words) for own in (new, old))
    return Suspect(
        draft.units[new.sentence],
        (start, start + len(new.words)),
        draft.units[old.sentence],
        (other, other + len(old.words)),
        f"'{new.words}' seems to be the '{old.words}' of before",
        f'The reader has not met the "{new.words}". If it is the "{old.words}" of before, keep '
        "to that term: a new word suggests a new thing.",
        0,
    )


def _tables(_: Draft, drifts: Sequence[Drift]) -> dict[str, Floats]:
    return columns(drift.evidence for drift in drifts)


DRIFTS = Search("term-drift", _drifts, _tables, lambda d, drift: preference(d, _suspect(d, drift)))


def _check(draft: Draft) -> Iterator[Finding]:
    return (_suspect(draft, own).finding(confidence) for own, confidence in DRIFTS.found(draft))


RULE = Rule(
    id=DRIFTS.rule,
    summary="One thing gets a second term, with no notice.",
    check=_check,
    aspect="consistency",
    severity="suggestion",
    rank=Rank.LINK,
    needs="default",
)
