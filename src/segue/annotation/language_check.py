"""Gives a document its language, and refuses one that the model cannot read."""

import re
from collections.abc import Iterable
from dataclasses import replace

from segue.core.blocks import Block
from segue.core.document import Document, Refusal
from segue.languages import MULTILINGUAL, Language, detect_language, language_of
from segue.pretrained.loading import tokenizer_of
from segue.pretrained.rows import Pretrained

_OTHER_ALPHABETS = re.compile("[\u0370-\u10ff]+")  # from Greek to Georgian
_VOWEL_POINTS = re.compile("[\u0591-\u05c7\u064b-\u065f]")  # optional in Hebrew and Arabic
_FEWEST_CHARACTERS, _SAMPLE_CHARACTERS = 60, 2000
_MOST_PIECES_A_CHARACTER = 0.55  # prose has at most 0.48, and random letters 0.6 or more


def prose_of(blocks: Iterable[Block]) -> str:
    """The text to tell a language by: no code, inline or not."""
    pieces = []
    for block in blocks:
        if block.is_prose:
            edges = [0, *(edge for span in block.verbatim for edge in span), len(block.text)]
            pieces += [block.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
    return " ".join(pieces)


def find_language(text: str, language: Language, forced: str | None) -> str | None:
    """The text's language, for a model of `language`. None if it is in no language."""
    expected = forced or ("en" if language is MULTILINGUAL else language.code)
    return detect_language(text, expected, insist=bool(forced))


def is_gibberish(text: str, row: Pretrained) -> bool:
    """The detector takes any letters of an alphabet other than Latin for a language. A multilingual
    tokenizer knows that language's words, and so falls back on single letters where there are none.
    """
    sample = _VOWEL_POINTS.sub("", text[:_SAMPLE_CHARACTERS].lower())
    words = " ".join(_OTHER_ALPHABETS.findall(sample))
    if len(words) < max(_FEWEST_CHARACTERS, len(sample) / 2):
        return False
    return len(tokenizer_of(row).encode(words).ids) > _MOST_PIECES_A_CHARACTER * len(words)


def labelled(
    document: Document, found: str | None, language: Language, forced: str | None
) -> Document:
    if language.reads(found):
        return replace(document, language=forced or found, refusal=None)
    return replace(
        document,
        language=forced or found,
        refusal=Refusal.OTHER_LANGUAGE if found else Refusal.NO_LANGUAGE,
        warnings=tuple(dict.fromkeys([*document.warnings, _warning(found, language)])),
    )


def _warning(found: str | None, language: Language) -> str:
    if language is MULTILINGUAL:
        if not found:
            return "the text does not look like any language"
        return f"the text looks like the language {found!r}, which this model does not know"
    unfit = f"the text does not look like {language.name}, which is this model's language"
    other = language_of(found)
    if other.pipeline:
        return f"{unfit}; for {other.name}, use --language {other.code}"
    return (
        f"{unfit}; for {other.name}, use --model multilingual"
        if MULTILINGUAL.reads(found)
        else unfit
    )
