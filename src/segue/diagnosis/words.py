"""Words without a parser, so that the rules that compare wording serve every model."""

import re
from collections.abc import Iterable

from segue.languages import Language
from segue.languages.english.stems import stem
from segue.languages.english.wording import LIGHT_WORDS, NEGATIONS

_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"  # Chinese and Japanese, read two characters at a time
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u064b-\u065f\u0900-\u0963])"  # with vowel marks
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|{_LETTER}+(?:[-./'+]{_LETTER}+)*")
_NEGATED = re.compile(r"\b(?:can(?='t|not)|[a-z]+?(?=n't))(?:n't|'t|not)\b")
_IRREGULAR = {"wo": "will", "sha": "shall"}


def words_of(text: str) -> list[str]:
    """In lower case, with "don't" as "do not"."""
    return _WORD.findall(_NEGATED.sub(_spelled_out, text.casefold()))


def content_of(sentence: Iterable[str], language: Language) -> frozenset[str]:
    return frozenset(stem(word) for word in sentence if is_content(word, language))


def is_content(word: str, language: Language) -> bool:
    return word not in language.function_words and word not in LIGHT_WORDS


def is_negated(sentence: Iterable[str]) -> bool:
    return sum(word in NEGATIONS for word in sentence) % 2 == 1


def _spelled_out(match: re.Match[str]) -> str:
    verb = "can" if match[0].startswith("can") else match[0][:-3]
    return f"{_IRREGULAR.get(verb, verb)} not"
