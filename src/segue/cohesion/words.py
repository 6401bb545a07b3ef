"""Which tokens are words, and which classes each is in. Tags are the Penn Treebank's."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from segue.annotation.sentences import has_words
from segue.core.document import Token
from segue.languages.english.index_words import DEMONSTRATIVES, FLAT_ADVERBS, THIRD_PERSON

CLASSES = ("all", "cw", "fw", "noun", "verb", "adj", "adv", "pronoun", "argument")
"""TAACO's, where `cw` is content words and `fw` function words."""
_KINDS = (*CLASSES, "attended", "unattended", "anaphor")
Lemmas = dict[str, list[str]]
"""For each class, the lemmas of some words in order."""


def lemmas_by_class(tokens: Sequence[Token]) -> Lemmas:
    """Besides `CLASSES`: attended and unattended demonstratives, and pronouns that refer back."""
    lemmas: Lemmas = {name: [] for name in _KINDS}
    for token in tokens:
        lemma = token.lemma.lower()
        for name in _classes(token.text.lower(), token.pos, token.tag, token.dep):
            lemmas[name].append(lemma)
    return lemmas


def joined(parts: Sequence[Lemmas]) -> Lemmas:
    return {name: list(chain.from_iterable(part[name] for part in parts)) for name in _KINDS}


@lru_cache(maxsize=50_000)
def _classes(form: str, pos: str, tag: str, dep: str) -> tuple[str, ...]:
    if not has_words(form):
        return ()
    noun, adjective, adverb = tag.startswith("NN"), tag.startswith("JJ"), tag.startswith("RB")
    verb = tag.startswith(("VB", "MD")) and pos != "AUX"
    personal = tag.startswith("PRP")
    demonstrative = form in DEMONSTRATIVES and tag == "DT"  # not "said that" or "a dog that"
    unattended = demonstrative and dep != "det"
    like_adjective = form.endswith("ly") or form in FLAT_ADVERBS
    content = noun or verb or adjective or (adverb and like_adjective)
    member = {
        "all": True,
        "cw": content,
        "fw": not content,
        "noun": noun,
        "verb": verb,
        "adj": adjective,
        "adv": adverb,
        "pronoun": personal or unattended,
        "argument": noun or personal,
        "attended": demonstrative and not unattended,
        "unattended": unattended,
        "anaphor": unattended or (personal and form in THIRD_PERSON),
    }
    return tuple(name for name, is_in in member.items() if is_in)
