"""Cues that readers use, read off each sentence's parse.

A sentence has needs, such as someone for "he" to be, and makes offers that may meet the needs of
others. Whether a need is met then depends on the order alone, and no sentence is read twice.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from segue.core.document import Mention, Role, Sentence, Token
from segue.languages import Language
from segue.languages.language import words

NEED_KINDS = ("pronoun", "demonstrative", "definite", "short name")
MAX_NEEDS = 16
_MAIN_VERBS = words("root aux auxpass aux:pass cop")
_YEAR = re.compile(r"\b(?:1[0-9]|20)\d\d\b")
_LONGEST_CONNECTIVE = 4


class Need(NamedTuple):
    kind: str
    key: str
    """An offer with this key meets it."""
    words: str


@dataclass(frozen=True, slots=True)
class Cues:
    needs: tuple[Need, ...]
    offers: frozenset[str]
    roles: dict[str, Role]
    connective: str
    """The words with which it leans on an earlier sentence, if it starts with any."""
    tense: int
    """Of the main verb: -1 past, 1 present, 0 none."""
    year: int
    """The first that it names, or 0."""


def read_cues(sentence: Sentence, language: Language) -> Cues:
    tokens = sentence.tokens
    needs: dict[str, Need] = {}
    offers: set[str] = set()
    roles: dict[str, Role] = {}
    for mention in sentence.mentions if tokens else ():
        need = _need(mention, tokens, language)
        if need and need.key not in offers:
            needs.setdefault(need.key, need)
        offers.update(_offers(mention, tokens, language))
        if mention.entity:
            role = Role.OTHER if mention.is_modifier else mention.role
            roles[mention.entity] = max(role, roles.get(mention.entity, Role.ABSENT))
    # An event is introduced by a verb as well as by a noun: "it crashed", then "the crash".
    offers.update(_stem(token) for token in tokens if token.pos in ("VERB", "ADJ"))
    offers.add("=anything")
    year = _YEAR.search(sentence.text)
    return Cues(
        needs=tuple(needs.values())[:MAX_NEEDS],
        offers=frozenset(offers),
        roles=roles,
        connective=_connective(tokens, language),
        tense=_tense(tokens, language),
        year=int(year[0]) if year else 0,
    )


def _need(mention: Mention, tokens: tuple[Token, ...], language: Language) -> Need | None:
    head = tokens[mention.head]
    word = head.text.lower()
    cues = language.cue_words
    if agreement := language.pronouns.get(word):
        is_placeholder = word in cues.placeholders and _is_placeholder(head, tokens, language)
        return None if is_placeholder else Need("pronoun", f"={agreement}", word)
    if word in cues.demonstratives and mention.role == Role.SUBJECT and mention.head <= 2:
        return (
            None if _is_placeholder(head, tokens, language) else Need("pronoun", "=anything", word)
        )
    if mention.is_modifier or mention.entity is None or mention.entity in cues.always_known:
        return None
    is_alone = mention.end == mention.head + 1
    if head.pos == "PROPN":
        is_bare = is_alone and mention.start == mention.head and not head.text.isupper()
        return Need("short name", f"+{word}", head.text) if is_bare else None
    phrase = " ".join(token.text for token in tokens[mention.start : mention.head + 1])
    determiner = tokens[mention.start].text.lower()
    phrase = determiner + phrase[len(determiner) :]
    if determiner in cues.demonstratives and tokens[mention.start].dep in ("det", "amod"):
        return Need("demonstrative", _stem(head), phrase)
    # "The mayor of Leeds" and "the largest city" explain themselves.
    if determiner in cues.definite_articles and is_alone and mention.head - mention.start == 1:
        return Need("definite", _stem(head), phrase)
    return None


def _offers(mention: Mention, tokens: tuple[Token, ...], language: Language) -> list[str]:
    head = tokens[mention.head]
    word = head.text.lower()
    if mention.entity is None:
        return [f"={language.pronouns[word]}"] if word in language.pronouns else []
    offers = [_stem(head)]
    if head.pos == "PROPN" and (mention.is_modifier or mention.start < mention.head):
        offers.append(f"+{word}")
    if not mention.is_modifier:
        is_plural = "Number=Plur" in head.morph
        if is_plural or head.pos == "PROPN" or head.dep == "conj":
            offers.append("=plural")
        if not is_plural:
            offers.append("=neuter")
            if _may_be_a_person(head, tokens, language):
                offers += ["=masculine", "=feminine"]
    return offers


def _may_be_a_person(noun: Token, tokens: tuple[Token, ...], language: Language) -> bool:
    word, cues = noun.text.lower(), language.cue_words
    if tokens[noun.head].text.lower() in cues.place_and_time_prepositions or word in cues.days:
        return False
    return noun.pos == "PROPN" or word in cues.persons or word.endswith(cues.person_endings)


def _stem(token: Token) -> str:
    return token.lemma.casefold()[:5]


def _is_placeholder(pronoun: Token, tokens: tuple[Token, ...], language: Language) -> bool:
    """As in "it seems that" or "this is the story of", where nothing is referred back to."""
    return tokens[pronoun.head].lemma.lower() in language.cue_words.placeholder_verbs


def _connective(tokens: tuple[Token, ...], language: Language) -> str:
    opening = [
        token.text.lower() for token in tokens[: _LONGEST_CONNECTIVE + 1] if token.text != '"'
    ]
    for length in range(_LONGEST_CONNECTIVE, 0, -1):
        phrase = " ".join(opening[:length])
        if phrase in language.connectives and (length > 1 or tokens[0].pos not in ("ADJ", "NOUN")):
            return phrase
    inserted = language.cue_words.inserted_connectives
    return next((token.text for token in tokens[:8] if token.text in inserted), "")


def _tense(tokens: tuple[Token, ...], language: Language) -> int:
    for token in tokens:
        is_main = tokens[token.head].dep.lower() == "root" and token.dep.lower() in _MAIN_VERBS
        if is_main and "VerbForm=Fin" in token.morph:
            is_past = "Tense=Past" in token.morph or token.text in language.cue_words.past_modals
            return -1 if is_past else 1
    return 0
