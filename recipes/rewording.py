"""Damage to the words of one sentence, as writers and generators do it.

Each kind gives the damaged sentence, or None where it has nothing to work on.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np

from segue.languages.english import ENGLISH

Rewording = Callable[[str, Sequence[str], np.random.Generator], str | None]
"""Takes the sentence, those before it, and chance."""

_OTHER_PRONOUNS = {
    "he": ("she", "they"),
    "she": ("he", "they"),
    "they": ("he", "she"),
    "it": ("he", "she"),
    "his": ("her", "their"),
    "their": ("his", "her"),
    "its": ("his", "her"),
    "him": ("her", "them"),
    "them": ("him", "her"),
}
_PRONOUN = re.compile(rf"\b({'|'.join(_OTHER_PRONOUNS)})\b(?!')", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
_STRANGERS = ("Maria", "Johnson", "Peter", "Aisha", "Chen", "Okafor", "Laura", "Novak", "Ravi")
_CONNECTIVE = re.compile(
    rf"({'|'.join(sorted(ENGLISH.connectives, key=len, reverse=True))})\b,? ", re.IGNORECASE
)
_BY_SENSE = {
    "comparison": ("However, ", "But ", "Instead, ", "On the other hand, "),
    "contingency": ("Therefore, ", "So ", "As a result, "),
    "expansion": ("For example, ", "Similarly, ", "In other words, "),
}
_AUXILIARY = re.compile(r"\b(is|are|was|were|will|could|should|would|must)( not)? ")
_FEWEST_WORDS = 6


def _pick(options: Sequence[str], rng: np.random.Generator) -> str:
    return options[int(rng.integers(len(options)))]


def swapped_pronoun(sentence: str, before: Sequence[str], rng: np.random.Generator) -> str | None:
    if not (found := _PRONOUN.search(sentence)):
        return None
    other = _pick(_OTHER_PRONOUNS[found[0].lower()], rng)
    other = other.capitalize() if found[0][0].isupper() else other
    return sentence[: found.start()] + other + sentence[found.end() :]


def swapped_name(sentence: str, before: Sequence[str], rng: np.random.Generator) -> str | None:
    """A name that the reader knows gives way to one that was never introduced."""
    context = " ".join(before)
    for name in _NAME.findall(f"{context} {sentence}"):
        if name in context and re.search(rf"\b{name}\b", sentence):
            return re.sub(rf"\b{name}\b", _pick(_STRANGERS, rng), sentence)
    return None


def swapped_connective(
    sentence: str, before: Sequence[str], rng: np.random.Generator
) -> str | None:
    if not (found := _CONNECTIVE.match(sentence)):
        return None
    sense = ENGLISH.connectives[found[1].lower()]
    others = [word for other, words in _BY_SENSE.items() if other != sense for word in words]
    return _pick(others, rng) + sentence[found.end() :]


def denial(sentence: str, before: Sequence[str], rng: np.random.Generator) -> str | None:
    """In the sentence's place, an earlier claim with its sense reversed."""
    if not (claims := [claim for claim in before if _AUXILIARY.search(claim)]):
        return None
    return _AUXILIARY.sub(lambda m: m[1] + (" " if m[2] else " not "), _pick(claims, rng), count=1)


def garbled(sentence: str, before: Sequence[str], rng: np.random.Generator) -> str | None:
    words, others = sentence.split(), " ".join(before).lower().replace(".", "").split()
    if len(words) < _FEWEST_WORDS or not others:
        return None
    inner = words[1:-1]
    start = int(rng.integers(len(inner) - 2))
    end = start + int(rng.integers(3, 7))
    match rng.integers(4):
        case 0:
            inner[start:end] = rng.permutation(inner[start:end])[::-1].tolist()
        case 1:
            del inner[start : min(end - 1, start + len(inner) // 2)]
        case 2:
            for at in rng.choice(len(inner), 1 + len(inner) // 6, replace=False):
                inner[at] = _pick(others, rng)
        case _:
            at = int(rng.integers(len(others)))
            inner[start:] = others[at : at + len(inner) - start]
    damaged = " ".join([words[0], *inner, words[-1]])
    return damaged if damaged != sentence else None


def shuffled_words(sentence: str, rng: np.random.Generator) -> str:
    """With the capital and the stop left in place, so that only the words' order tells."""
    first, *rest = sentence.rstrip(".!?").split() or [""]
    text = " ".join(rng.permutation([first.lower(), *rest]))
    return f"{text[:1].upper()}{text[1:]}."


REWORDINGS: dict[str, Rewording] = {
    "pronoun": swapped_pronoun,
    "name": swapped_name,
    "connective": swapped_connective,
    "denial": denial,
    "garbled": garbled,
}
