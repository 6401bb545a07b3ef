"""What depends on a language, and telling languages apart."""

from segue.core.errors import SetupError
from segue.languages.detection import detect_language
from segue.languages.english import ENGLISH
from segue.languages.german import GERMAN
from segue.languages.language import Language
from segue.languages.world import MULTILINGUAL, NAMES

__all__ = [
    "ENGLISH",
    "GERMAN",
    "LANGUAGES",
    "MULTILINGUAL",
    "Language",
    "detect_language",
    "get_language",
    "language_of",
]

LANGUAGES = {code: Language(code=code, name=NAMES[code]) for code in sorted(NAMES)} | {
    language.code: language for language in [ENGLISH, GERMAN, MULTILINGUAL]
}


def get_language(code: str) -> Language:
    """A language that a user or a saved model names."""
    if code not in LANGUAGES:
        raise SetupError(f"unknown language {code!r}; choose from {', '.join(sorted(NAMES))}")
    return LANGUAGES[code]


def language_of(code: str | None) -> Language:
    """A language that was detected. Segue may know nothing of it but its code."""
    code = code or "und"
    return LANGUAGES.get(code) or Language(code=code, name=code)
