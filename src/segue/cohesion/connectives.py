"""Connectives and determiners, each as a share of all words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from segue.cohesion.lexical import Values, ratio
from segue.cohesion.words import Lemmas
from segue.core.document import Token
from segue.languages.english.index_words import (
    ARTICLES,
    CONNECTIVES,
    ONLY_ADVERBIAL,
    ONLY_BEFORE_CLAUSES,
)

_CAUSAL = "reason result purpose condition"
_NEGATIVE = "alternative contrast concession exception"
_POSITIVE = f"addition elaboration {_CAUSAL} sequence time summary"
_COLUMNS = {
    "basic_connectives": "and but or nor yet so",
    "conjunctions": "and but",
    "disjunctions": "or",
    "lexical_subordinators": "subordinator",
    "coordinating_conjuncts": "nor yet so",
    "addition": "addition",
    "sentence_linking": "and but or nor yet reason result condition concession time",
    "order": "sequence summary",
    "reason_and_purpose": "reason result purpose",
    "all_causal": f"{_CAUSAL} concession exception",
    "positive_causal": _CAUSAL,
    "opposition": "contrast concession",
    "determiners": "article attended",
    "all_demonstratives": "attended unattended",
    "attended_demonstratives": "attended",
    "unattended_demonstratives": "unattended",
    "all_additive": "addition elaboration alternative contrast",
    "all_logical": f"elaboration {_CAUSAL} summary {_NEGATIVE}",
    "positive_logical": f"elaboration {_CAUSAL} summary",
    "negative_logical": "contrast concession exception",
    "all_temporal": "sequence time",
    "positive_intentional": "purpose",
    "all_positive": _POSITIVE,
    "all_negative": _NEGATIVE,
    "all_connective": f"{_POSITIVE} {_NEGATIVE}",
}
"""What each column adds up: senses of connectives, single connectives, or kinds of word."""
_LONGEST = {phrase[0]: len(phrase) for phrase in sorted(CONNECTIVES, key=len)}


def connective_shares(sentences: Sequence[Sequence[Token]], text: Lemmas) -> Values:
    counts = Counter(
        key
        for tokens in sentences
        for phrase in _connectives(tokens)
        for key in (CONNECTIVES[phrase], " ".join(phrase))
    )
    counts.update(
        subordinator=sum(token.dep == "mark" for tokens in sentences for token in tokens),
        article=sum(map(ARTICLES.__contains__, text["fw"])),
        attended=len(text["attended"]),
        unattended=len(text["unattended"]),
    )
    return {
        column: ratio(sum(counts[key] for key in keys.split()), len(text["all"]))
        for column, keys in _COLUMNS.items()
    }


def _connectives(tokens: Sequence[Token]) -> Iterator[tuple[str, ...]]:
    """The longest phrase wins, and no word counts twice."""
    forms, free = tuple(token.text.lower() for token in tokens), 0
    for at, form in enumerate(forms):
        if at >= free and form in _LONGEST:
            for end in range(at + _LONGEST[form], at, -1):
                phrase = forms[at:end]
                if phrase in CONNECTIVES and (len(phrase) > 1 or _connects(form, tokens, at)):
                    free = end
                    yield phrase
                    break


def _connects(form: str, tokens: Sequence[Token], at: int) -> bool:
    dep, head = tokens[at].dep, tokens[tokens[at].head]
    if form in ONLY_ADVERBIAL:
        return dep in ("advmod", "cc", "mark") and head.pos not in ("ADJ", "ADV")
    return dep == "mark" or form not in ONLY_BEFORE_CLAUSES
