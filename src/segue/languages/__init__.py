"""What depends on a language: one small module for each."""

from segue.core.errors import SetupError
from segue.languages.english import ENGLISH
from segue.languages.german import GERMAN
from segue.languages.language import Language

__all__ = ["ENGLISH", "GERMAN", "LANGUAGES", "Language", "get_language"]

LANGUAGES = {language.code: language for language in [ENGLISH, GERMAN]}


def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise SetupError(f"unknown language {code!r}; choose from {', '.join(LANGUAGES)}")
    return LANGUAGES[code]
