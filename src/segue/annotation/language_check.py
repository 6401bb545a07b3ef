"""Notices text in another language than the model's, whose score would be nonsense."""

import re

from segue.languages import LANGUAGES, Language
from segue.languages.language import words as word_set

_WORD = re.compile(r"[^\W\d_]+")
_LATIN_ENDS_AT = "\u024f"
_GLANCE_CHARACTERS, _SAMPLE_CHARACTERS = 400, 1000
_FEWEST_WORDS = 20
_LEAST_SHARE, _PLAIN_SHARE, _CLEAR_LEAD = 0.05, 0.18, 0.12  # of function words among all words
_FEWEST_KINDS = 4  # neighbouring languages share a function word or two
# Of French, Spanish, Italian, Portuguese and Dutch, which have no model. English shares two.
_OTHER_FUNCTION_WORDS = word_set(
    "de la le les un une et est du dans que qui pour pas sur el los las y en se por con una del "
    "il di che per non della os um uma não com het een van zijn niet dat op voor is had"
)


def language_warning(text: str, language: Language) -> str | None:
    glance = text[:_GLANCE_CHARACTERS].lower().split()
    if sum(map(language.function_words.__contains__, glance)) > _PLAIN_SHARE * max(
        len(glance), _FEWEST_WORDS
    ):
        return None  # most texts are settled by this cheap look
    words = _WORD.findall(text[:_SAMPLE_CHARACTERS].lower())
    unfit = f"the text does not look like {language.name}, which is this model's language"
    foreign_script = sum(len(word) for word in words if word[0] > _LATIN_ENDS_AT)
    if 2 * foreign_script > sum(map(len, words)):
        return unfit
    own = sum(word in language.function_words for word in words)
    rivals = {
        f"{unfit}; for {other.name}, use --language {other.code}": other.function_words
        for other in LANGUAGES.values()
    }
    for warning, function_words in (rivals | {unfit: _OTHER_FUNCTION_WORDS}).items():
        hits = [word for word in words if word in function_words]
        if len(hits) - own > _CLEAR_LEAD * len(words) and len(set(hits)) >= _FEWEST_KINDS:
            return warning
    return unfit if len(words) >= _FEWEST_WORDS and own < _LEAST_SHARE * len(words) else None
