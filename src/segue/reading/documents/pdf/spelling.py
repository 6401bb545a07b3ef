"""Words as their writer typed them, before ligatures, drop caps and hyphens were set."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any
from unicodedata import normalize

from segue.reading.documents.pdf.glyphs import UNMAPPED
from segue.reading.documents.pdf.lines import AFTER_INITIAL
from segue.reading.documents.prose import join_broken_words

_NAMED_LIGATURES = {code: normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ti", "tt", "ft", "th", "tf", "tti", "st", "ct", "fj")
_TEX = {
    **dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), start=0x0B)),  # its encoding OT1
    **dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), start=0x1B)),  # and T1
}
_TEX_SIGNS = {
    UNMAPPED + code: sign for code, sign in zip(b"\x10\x11\x12\x15\x16", "“”„–—", strict=True)
}
_USUAL = {chr(UNMAPPED + code): letters for code, letters in _TEX.items()} | {
    "\uf001": "fi",
    "\uf002": "fl",
}
# Word gives Calibri's ligatures the codes of rare letters, and WinAnsi takes Apple's for thorns.
_RARE_LETTERS = "\u019f\u01a9\u014c\u019e\u01ab\u00de\u00df"
_NO_LETTERS = "\ue000-\uf8ff\ufffd\U0010ff00-\U0010ff1f"
_SUSPECT = re.compile(f"[{_RARE_LETTERS}{_NO_LETTERS}]")
_UNREADABLE = re.compile(f"[{chr(UNMAPPED)}-{chr(UNMAPPED + 31)}]")
_WORD = re.compile(rf"(?:[^\W\d_]|[{_NO_LETTERS}])+")
_LOOSE_ACCENT = re.compile("([\u00a8\u02dc\u00b8]|\u00b4(?=[aeiouAEIOU]))([a-zA-Z])")
_AFTER_INITIAL = re.compile(rf"(\w){AFTER_INITIAL}(?=(\w*))")
_BROKEN = re.compile(r"(?<![\w-])([A-Za-z][a-z]+)[-\u2010]\n(?=([a-z]+)\b(?!-))")
_SUFFIXES = re.compile(
    r"(ing|able|ment|ness|less|ful|ship|hood|ism|ist|ant|age|ally|ion|er|ed|ate)s?"
)
_PREFIXES = re.compile(r"re|de|un|in|im|dis|mis|pre|pro|con|com|sub|per|inter|over|under|out|be|en")
_ENGLISH = re.compile(r"\b(the|and|of|to|was|is|that|it|with|for)\b", re.IGNORECASE)
_MOST_GUESSES = 2000


def as_typed(texts: list[str]) -> list[str]:
    """In each text, a newline stands where it was wrapped. None is left."""
    texts = [_LOOSE_ACCENT.sub(_accented, text.translate(_NAMED_LIGATURES)) for text in texts]
    sample = " ".join(texts)[:100_000]
    is_english = len(_ENGLISH.findall(sample)) >= sample.count(" ") / 20
    texts = _with_ligatures(texts, is_english)
    texts = [_AFTER_INITIAL.sub(_initial if is_english else r"\1", text) for text in texts]
    texts = join_broken_words(_with_known_words(texts) if is_english else texts)
    return [text.replace("\n", " ") for text in texts]


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary


def _is_word(letters: str) -> bool:
    """The list is American, and has some stray letters."""
    word = letters.lower()
    american = re.sub(r"is(?=e|ing|ation)", "iz", word.replace("our", "or"))
    known = word in _dictionary() or american in _dictionary()
    return known and (len(word) > 1 or word in "ai")


def _accented(match: re.Match[str]) -> str:
    """TeX sets an accent before its letter."""
    return normalize("NFC", match[2] + normalize("NFKD", match[1])[1])


def _initial(match: re.Match[str]) -> str:
    letter, rest = match.groups()
    counts = _dictionary()
    is_likelier = len(rest) > 2 and counts[rest.lower()] > 10 * counts[(letter + rest).lower()]
    is_apart = _is_word(rest) and (is_likelier or not _is_word(letter + rest))
    return f"{letter} " if letter in "AIO" and is_apart else letter


def _with_ligatures(texts: list[str], is_english: bool) -> list[str]:
    """A glyph with no letters gets those that make a word, or that most often do."""
    if any(chr(UNMAPPED + 0x1C) in text for text in texts):  # T1's "fi", so its quotes as well
        texts = [text.translate(_TEX_SIGNS) for text in texts]
    suspects = (_WORD.findall(text) for text in texts if _SUSPECT.search(text))
    words = dict.fromkeys(word for found in suspects for word in found if _SUSPECT.search(word))
    guessed = list(words)[:_MOST_GUESSES] if is_english else []
    fitting = {word: list(_fitting(word)) for word in guessed}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for choices in fitting.values():
        for glyph, letters in (pair for choice in choices for pair in choice.items()):
            votes[glyph][letters] += 1 + (letters == _USUAL.get(glyph))
    likeliest = _USUAL | {
        glyph: counts.most_common(1)[0][0]
        for glyph, counts in votes.items()
        if glyph not in _RARE_LETTERS
    }

    def spelled(match: re.Match[str]) -> str:
        word = match[0]
        if word not in words or len(word) == 1:
            return word
        choices = fitting.get(word) or [likeliest]
        choice = max(choices, key=lambda c: sum(votes[g][c.get(g, "")] for g in word))
        return _respelled(word, choice)

    texts = [_WORD.sub(spelled, text) for text in texts] if words else texts
    return [_UNREADABLE.sub(" ", text) for text in texts]


def _fitting(word: str) -> Iterator[dict[str, str]]:
    glyphs = list(dict.fromkeys(_SUSPECT.findall(word)))
    if len(glyphs) > 2 or not 1 < len(word) < 30:
        return
    for letters in product(_LIGATURES, repeat=len(glyphs)):
        choice = dict(zip(glyphs, letters, strict=True))
        if _is_word(_respelled(word, choice)):
            yield choice


def _respelled(word: str, choice: dict[str, str]) -> str:
    return "".join(choice.get(character, character) for character in word)


def _with_known_words(texts: list[str]) -> list[str]:
    """A hyphen at a line's end stays between two words, unless together they make a third."""
    spelled = {word for text in texts for word in re.findall(r"[\w-]+", text.lower())}

    def mended(match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2]
        if {left + right, f"{left}-{right}"} & spelled or right in ("and", "or"):
            return match[0]  # the document's own spelling decides
        if _is_word(left + right):
            return match[1]
        is_affix = _PREFIXES.fullmatch(left) or _SUFFIXES.fullmatch(right)
        return f"{match[1]}-" if _is_word(left) and _is_word(right) and not is_affix else match[0]

    return [_BROKEN.sub(mended, text) for text in texts]
