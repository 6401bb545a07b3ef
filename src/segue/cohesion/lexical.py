"""Indices of repeated words: type-token ratios, adjacent overlap and givenness."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from segue.cohesion.words import CLASSES, Lemmas

Values = dict[str, float | None]
WINDOW = 50
_TTR_NAMES = {"all": "lemma", "cw": "content", "fw": "function", "pronoun": "prp"}


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def type_token_ratios(text: Lemmas) -> Values:
    def distinct(items: Sequence[object]) -> float | None:
        return ratio(len(set(items)), len(items))

    words, content = text["all"], text["cw"]
    return {
        **{f"{_TTR_NAMES.get(name, name)}_ttr": distinct(text[name]) for name in CLASSES},
        "lemma_mattr": _moving_ratio(words),
        "function_mattr": _moving_ratio(text["fw"]),
        "lexical_density_tokens": ratio(len(content), len(words)),
        "lexical_density_types": ratio(len(set(content)), len(set(words))),
        "bigram_lemma_ttr": distinct(list(pairwise(words))),
        "trigram_lemma_ttr": distinct(list(zip(words, words[1:], words[2:], strict=False))),
    }


def _moving_ratio(words: Sequence[str]) -> float | None:
    """A word is a type in each window that holds it and starts after its previous use."""
    width = min(WINDOW, len(words))
    windows, types = len(words) - width + 1, 0
    previous: dict[str, int] = {}
    for at, word in enumerate(words):
        types += max(min(at, windows - 1) - max(at - width, previous.get(word, -1)), 0)
        previous[word] = at
    return ratio(types, windows * width)


def adjacent_overlap(units: Sequence[Lemmas], unit: str) -> Values:
    """How many of a unit's distinct lemmas recur in the next unit, or in the next two."""
    values: Values = {}
    for name in CLASSES:
        sets = [set(lemmas[name]) for lemmas in units]
        following = {"": sets[1:], "2_": list(map(set.union, sets[1:], sets[2:]))}
        for reach, later in following.items():
            hits, column = (
                list(map(len, map(set.intersection, sets, later))),
                f"{reach}{name}_{unit}",
            )
            values |= {
                f"adjacent_overlap_{column}": ratio(sum(hits), sum(map(len, sets[: len(hits)]))),
                f"adjacent_overlap_{column}_div_seg": ratio(sum(hits), len(hits)),
                f"adjacent_overlap_binary_{column}": ratio(sum(map(bool, hits)), len(hits)),
            }
    return values


def givenness(text: Lemmas) -> Values:
    def repeated(lemmas: Sequence[str]) -> int:
        return sum(count for count in Counter(lemmas).values() if count > 1)

    words, pronouns, content = len(text["all"]), text["anaphor"], repeated(text["cw"])
    return {
        "pronoun_density": ratio(len(pronouns), words),
        "pronoun_noun_ratio": ratio(len(pronouns), len(text["noun"])),
        "repeated_content_lemmas": ratio(content, words),
        "repeated_content_and_pronoun_lemmas": ratio(content + repeated(pronouns), words),
    }
