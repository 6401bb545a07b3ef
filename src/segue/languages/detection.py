"""Which language a text is in."""

import re
from functools import cache
from typing import Any

from segue.core.errors import SetupError
from segue.languages.language import words
from segue.languages.world import MEASURED, NAMES

# Frequent in English, and rare in the languages that share its alphabet: so not "is", "to", "of".
_ENGLISH_WORDS = words(
    "the and that it with are this from or has not but she they you his their its were which "
    "would there been what when who your our can if about into than then these those after"
)
_FEWEST_ENGLISH_WORDS = 3
_BYTES_FOR_EACH_ENGLISH_WORD = 80  # English prose has one in 35
_FEWEST_CHARACTERS = 20
_SAMPLE_CHARACTERS = 300  # from each of the start, the middle and the end

# Near relatives of larger languages, for which the library often takes short texts in those.
_DIALECTS = words("an ary arz ext gcf gcr lij ltg pcm vec wuu yue")
_NOT_A_LANGUAGE = "zxx"
_PRIOR_OF_MEASURED = 5
_CLEAR_ODDS, _CERTAIN_ODDS = 20, 10_000
"""Against the expected language."""

_CJK = re.compile("[\u3400-\u9fff\uac00-\ud7a3]")
_FEWEST_CJK, _LEAST_EVERYDAY_SHARE = 12, 0.7
# The rows in which each national character set lists the characters in everyday use.
_EVERYDAY_ROWS = {
    "gb2312": range(0xB0, 0xD8),
    "big5": range(0xA4, 0xC7),
    "euc_jp": range(0xB0, 0xD0),
    "euc_kr": range(0xB0, 0xC9),
}


def detect_language(text: str, expected: str = "en", *, insist: bool = False) -> str | None:
    """The ISO 639 code of prose without markup, or None if it is in no language.

    A text that is too short or too mixed to tell is in the `expected` language. With `insist`, so
    is any text that is not beyond doubt in another well-known one.
    """
    sample = _sample(text)
    if _is_plainly_english(sample):
        return "en"
    if sample.isascii() and len(sample) < _FEWEST_CHARACTERS:
        return expected
    if not insist and _is_cjk_noise(sample):
        return None
    odds = {
        code: probability * (_PRIOR_OF_MEASURED if code in MEASURED else 1)
        for code, probability in _identifier().rank(sample)
    }
    best = max(odds, key=odds.__getitem__)
    if expected not in odds or (insist and best not in NAMES):
        return expected
    if odds[best] <= odds[expected] * (_CERTAIN_ODDS if insist else _CLEAR_ODDS):
        return expected
    return None if best == _NOT_A_LANGUAGE else best


def known_codes() -> list[str]:
    """All that `detect_language` can give."""
    return sorted(set(_identifier().labels) - {*_DIALECTS, _NOT_A_LANGUAGE})


def _sample(text: str) -> str:
    size = _SAMPLE_CHARACTERS
    if len(text) <= 3 * size:
        return text
    middle = (len(text) - size) // 2
    return f"{text[:size]} {text[middle : middle + size]} {text[-size:]}"


def _is_plainly_english(sample: str) -> bool:
    """Settles most English in a hundredth of the library's time, and mixed English too."""
    found = list(filter(_ENGLISH_WORDS.__contains__, sample.lower().split()))
    size = len(sample.encode(errors="replace"))
    return (
        len(found) * _BYTES_FOR_EACH_ENGLISH_WORD >= size
        and len(set(found)) >= _FEWEST_ENGLISH_WORDS
    )


def _is_cjk_noise(sample: str) -> bool:
    """The library takes any run of these characters for Chinese or Korean."""
    characters = _CJK.findall(sample)
    if len(characters) < max(_FEWEST_CJK, len(sample) / 3):
        return False
    everyday = sum(map(_everyday_characters().__contains__, characters))
    return everyday < _LEAST_EVERYDAY_SHARE * len(characters)


@cache
def _everyday_characters() -> frozenset[str]:
    return frozenset(
        bytes([row, cell]).decode(encoding, "ignore")
        for encoding, rows in _EVERYDAY_ROWS.items()
        for row in rows
        for cell in range(0x40, 0xFF)
    )


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:
        raise SetupError(
            f"the language detector could not be unpacked into a temporary file ({error}); "
            "name a folder with room in TMPDIR"
        ) from error
    identifier.set_languages([code for code in identifier.labels if code not in _DIALECTS])
    return identifier
