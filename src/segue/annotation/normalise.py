"""One spelling for text that differs only in how it was typed or saved."""

import re
import unicodedata

_INVISIBLE = "\ufeff\u200b\u2060\u00ad\u200e\u200f"
_PLAIN = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys(_INVISIBLE, ""),
}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")
_ANY_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_CONTROL_OR_SURROGATE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,30}m")
_TREEBANK_BRACKET = re.compile(r"-([LR])[RSC]B-", re.IGNORECASE)
_DETACHED_FROM_LEFT = re.compile(
    r" (?=(?:n't|'(?:s|re|ve|ll|d|m))\b|[,.;:!?%)\]]+(?: |$|\"))", re.IGNORECASE
)
# Tells at a fraction of the cost where the pattern above cannot match.
_MARK_AFTER_SPACE = re.compile(r"[',.;:!?%)\]](?:(?<= .)|(?<= [nN].))")


def collapse_space(text: str) -> str:
    """Join wrapped lines and drop invisible marks, leaving the writer's characters alone."""
    return text if is_tidy(text) else " ".join(_ANY_INVISIBLE.sub("", text).split())


def normalise(text: str) -> str:
    """The form of a sentence that parsers and encoders see."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _NOT_PLAIN.sub(lambda mark: _PLAIN[mark[0]], text))
    if not is_tidy(text):
        text = " ".join(_CONTROL_OR_SURROGATE.sub(" ", _COLOUR_CODE.sub("", text)).split())
    text = text.replace("``", '"').replace("''", '"')
    if "-" in text:
        text = _TREEBANK_BRACKET.sub(lambda side: "(" if side[1] in "Ll" else ")", text)
    if _MARK_AFTER_SPACE.search(text):
        text = _DETACHED_FROM_LEFT.sub("", text)
    return text.replace("( ", "(").replace("[ ", "[").replace("$ ", "$")


def is_tidy(text: str) -> bool:
    """Single spaces between words, and nothing invisible: true of nearly every sentence."""
    return text.isprintable() and "  " not in text and text == text.strip()
