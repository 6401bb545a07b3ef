"""`unclear-reference`: a pronoun, "this", "the X" or a bare name, with nothing to refer to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats
from segue.core.document import Mention, Role, Token
from segue.core.findings import Finding, severity_of
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search
from segue.diagnosis.links import (
    junction_features,
    sentence_features,
    usual_link,
    written,
)
from segue.diagnosis.pronouns import ambiguities
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.words import content_of, words_of
from segue.languages.english.stems import stem
from segue.languages.english.wording import CLEFT, SUMMING_UP

KINDS = ("person", "they", "it", "this", "this noun", "these nouns", "the noun", "name")
_PRONOUN_KINDS = {"masculine": "person", "feminine": "person", "plural": "they", "neuter": "it"}
_POINTING = ("this noun", "these nouns")
_COPULAR = {"it": "=neuter", "this": "=anything", "these": "=plural"}
_LATEST_START = 8  # tokens
_FAR = 20  # sentences


class Reference(NamedTuple):
    sentence: int
    phrase: str
    kind: str
    since: int
    """Sentences since anything that it could refer to."""
    is_subject: bool
    position: int
    is_copular: bool = False
    """In "it is" and "this is" the pronoun often refers to nothing, and need not."""


def _references(draft: Draft) -> Iterator[Reference]:
    offered: dict[str, int] = {}
    seen: dict[str, int] = {}
    for index, sentence in enumerate(draft.document.sentences):
        for block in draft.document.blocks_before(index):
            seen |= dict.fromkeys(content_of(words_of(block.text), draft.language), index)
        cues = draft.cues[index]
        needs = {need.words: need.key for need in cues.needs if need.kind == "pronoun"}
        for mention in sentence.mentions:
            tokens = sentence.tokens
            if mention.start > _LATEST_START or not (kind := _kind(draft, mention, tokens)):
                continue
            head = tokens[mention.head].text.lower()
            is_copular = False
            if mention.entity:
                earlier = {stem(token.text.lower()) for token in tokens[: mention.start]}
                stems = {stem(head), stem(mention.entity)}
                since = index - max(seen.get(own, -_FAR) for own in stems)
                is_unmet = not stems & earlier and (
                    since >= 2 if kind in _POINTING else not stems & seen.keys()
                )
            else:
                is_copular = head in _COPULAR and head not in needs and mention.head == 0
                is_unmet = head in needs or (is_copular and not CLEFT.match(draft.texts[index]))
                since = index - offered.get(needs.pop(head, _COPULAR.get(head, "")), -_FAR)
            if is_unmet:
                first = mention.start if mention.entity else mention.head
                phrase = " ".join(token.text for token in tokens[first : mention.head + 1])
                is_subject = mention.role == Role.SUBJECT
                yield Reference(
                    index, phrase, kind, min(since, _FAR), is_subject, first, is_copular
                )
        offered |= dict.fromkeys(cues.offers, index)
        lemmas = (stem(token.lemma.lower()) for token in sentence.tokens)
        seen |= dict.fromkeys((*draft.content[index], *lemmas), index)


def _kind(draft: Draft, mention: Mention, tokens: Sequence[Token]) -> str | None:
    head, first = tokens[mention.head], tokens[mention.start].text.lower()
    if mention.entity is None:
        agreement = draft.language.pronouns.get(head.text.lower(), "")
        return _PRONOUN_KINDS.get(agreement, "this")
    is_bare = mention.end == mention.head + 1
    if mention.is_modifier or mention.entity in SUMMING_UP or not head.text.isalpha():
        return None
    if head.pos == "PROPN":
        is_name = is_bare and mention.start == mention.head and head.text.istitle()
        return "name" if is_name and mention.role == Role.SUBJECT else None
    if mention.head - mention.start not in (1, 2) or not tokens[mention.head - 1].text.isalpha():
        return None
    # "The mayor of Leeds" and "the largest city" explain themselves.
    if first == "the":
        return "the noun" if is_bare and mention.head - mention.start == 1 else None
    return {"this": "this noun", "these": "these nouns"}.get(first)


def _tables(draft: Draft, references: Sequence[Reference]) -> dict[str, Floats]:
    at = np.array([reference.sentence for reference in references])
    since = np.array([reference.since for reference in references])
    is_pronoun = np.array([KINDS.index(reference.kind) < 4 for reference in references])
    uses = [draft.content_uses[stem(r.phrase.split()[-1].lower())] for r in references]
    return {
        **junction_features(draft, {"into": written(draft, at)}),
        **sentence_features(draft, "own", at),
        **sentence_features(draft, "last", at - 1),
        **usual_link(draft, at),
        **{kind: np.array([1.0 * (r.kind == kind) for r in references]) for kind in KINDS},
        "since": np.log(since),
        "copular": np.array([1.0 * reference.is_copular for reference in references]),
        "never met": 1.0 * (since == _FAR) * is_pronoun,
        "subject": np.array([1.0 * reference.is_subject for reference in references]),
        "position": np.log1p([reference.position for reference in references]),
        "later uses": np.log1p(uses),
        "depth in text": np.log1p(np.minimum(at, _FAR)),
    }


SEARCH = Search("unclear-reference", _references, _tables)


def _check(draft: Draft) -> Iterator[Finding]:
    for index, word, rivals, are_joined in ambiguities(draft):
        doubt = "could mean " + " or ".join(f'"{own.words}"' for own in rivals)
        yield Finding(
            sentence=index,
            reason=f"'{word.lower()}' {doubt}",
            message=f'"{word}" {doubt}, so the reader has to guess. Name the one you mean.',
            confidence=(confidence := 0.75 if are_joined else 0.4),
            severity=severity_of(confidence),
            span=draft.span_of_words(index, word),
            related=draft.span_of_words(rivals[0].sentence, rivals[0].words),
        )
    for (index, phrase, kind, since, *_), confidence in SEARCH.found(draft):
        if KINDS.index(kind) >= 4 and since == _FAR:
            reason = "has not been introduced"
            message = f'"{phrase}" is spoken of as if known, but nothing before introduces it.'
        elif since == _FAR or draft.gaps[index] == Gap.EDGE:
            reason = "has nothing to refer to"
            message = f'"{phrase}" has nothing to refer to. Name what you mean.'
        else:
            reason = "refers to nothing clearly"
            message = f'It is not clear what "{phrase}" refers to. Name what you mean.'
        yield Finding(
            sentence=index,
            reason=f"'{phrase if kind == 'name' else phrase.lower()}' {reason}",
            message=message,
            confidence=confidence,
            severity="suggestion",
            span=draft.span_of_words(index, phrase),
        )


RULE = Rule(
    id=SEARCH.rule,
    summary='A pronoun, "this", "the X" or a name has nothing to refer to.',
    check=_check,
    aspect="reference",
    rank=Rank.LINK,
    needs="light",
)
