"""Notices text in another language than the model's, whose score would be nonsense."""

import re

from segue.languages import LANGUAGES, Language

_WORD = re.compile(r"[^\W\d_]+")
_LATIN_ENDS_AT = "\u024f"
_SAMPLE_CHARACTERS = 1000
_FEWEST_WORDS = 12
_LEAST_FUNCTION_WORD_SHARE = 0.06


def language_warning(text: str, language: Language) -> str | None:
    words = _WORD.findall(text[:_SAMPLE_CHARACTERS].lower())

    def share(candidate: Language) -> float:
        return sum(map(candidate.function_words.__contains__, words)) / len(words)

    unfit = f"the text does not look like {language.name}, which is this model's language"
    foreign_script = sum(len(word) for word in words if word[0] > _LATIN_ENDS_AT)
    if 2 * foreign_script > sum(map(len, words)):
        return unfit
    if len(words) < _FEWEST_WORDS or share(language) > 3 * _LEAST_FUNCTION_WORD_SHARE:
        return None
    likeliest = max(LANGUAGES.values(), key=share)
    if share(likeliest) > share(language) + 2 * _LEAST_FUNCTION_WORD_SHARE:
        return f"{unfit}; for {likeliest.name}, use --language {likeliest.code}"
    return unfit if share(language) < _LEAST_FUNCTION_WORD_SHARE else None
