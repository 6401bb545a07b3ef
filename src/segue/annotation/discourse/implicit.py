"""What tells the sense of a relation between two neighbours that no connective joins."""

from typing import NamedTuple

from segue.annotation.mentions import CONTENT_WORDS
from segue.core.document import Sentence

_SUBJECTS = frozenset({"nsubj", "nsubjpass", "nsubj:pass"})
_MOST_SHARED = 3


class Profile(NamedTuple):
    """What a sentence brings to any pair that it is part of."""

    features: tuple[str, ...]
    tense: str
    subject: str
    words: frozenset[str]


def profile(sentence: Sentence) -> Profile:
    tokens = sentence.tokens
    root = next((index for index, token in enumerate(tokens) if token.head == index), None)
    if root is None:
        return Profile((), "", "", frozenset())
    below = [token for index, token in enumerate(tokens) if token.head == root != index]
    finite = next((t for t in below if t.dep.startswith(("aux", "cop"))), tokens[root])
    subject = next((token for token in below if token.dep in _SUBJECTS), None)
    kind = "none" if not subject else subject.text.lower() if subject.pos == "PRON" else subject.tag
    features = (
        f"length={len(tokens).bit_length()}",
        f"first={tokens[0].text.lower()}",
        f"first tag={tokens[0].tag}",
        f"first tags={'+'.join(token.tag for token in tokens[:2])}",
        f"last={tokens[-1].text}",
        f"tense={finite.tag}",
        f"verb={tokens[root].lemma.lower()}",
        f"root={tokens[root].pos}",
        f"subject={kind}",
        *(f"below={token.dep}" for token in below),
        *(f"tag={token.tag}" for token in tokens),
        *(f"word={token.lemma.lower()}" for token in tokens if token.pos != "PROPN"),
        *("year" for token in tokens if len(token.text) == 4 and token.text.isdigit()),
    )
    words = frozenset(token.lemma.lower() for token in tokens if token.pos in CONTENT_WORDS)
    return Profile(features, finite.tag, subject.lemma.lower() if subject else "", words)


def side_features(own: Profile, side: int) -> list[str]:
    """The features of a sentence as argument 1 or 2."""
    return [f"{side}|{feature}" for feature in own.features]


def pair_features(first: Profile, second: Profile) -> tuple[str, ...]:
    return (
        "always",
        f"tenses={first.tense},{second.tense}",
        f"shared={min(len(first.words & second.words), _MOST_SHARED)}",
        f"same subject={first.subject == second.subject != ''}",
        f"subject is given={second.subject in first.words}",
    )
