"""Text -> sentences, by rule, so that every model sees the same ones and none needs a parser."""

import re
from collections.abc import Iterator, Sequence

from segue.annotation.layout import find_lines, find_passages
from segue.annotation.normalise import collapse_space
from segue.core.document import Sentence
from segue.languages import Language

# It opens with a plain set of characters, since only then does the engine skip ahead quickly.
# The closers are an atomic group: Python 3.11.2, Debian 12's, mismatches a possessive one.
_STOP = re.compile(
    r"""[.!?\u2026\u3002\uff01\uff1f]
        (?: (?<=[.!?\u2026])(?<![.!?\u2026].)(?P<more_marks>[.!?\u2026]*+)
            (?P<closers>(?>(?:["')\]*_\u2019\u201d\u201c\u00bb\u00ab]|\[\d+\]|\s+(?:''|\))(?=\s))*))
            [\s\u200b]++(?=\S)
          | (?<=[\u3002\uff01\uff1f])[\u3002\uff01\uff1f]*+(?P<wide>[\u300d\u201d]?)\s*+(?=\S)
        )""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[^\w,;:.]{0,8}(\w*)(\.?)")
_LAST_WORD = re.compile(r"[\w.&\u0300-\u036f]*+$")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_LONGEST_ABBREVIATION = 16


def split_text(text: str, language: Language) -> list[Sentence]:
    """Find the sentences of running text. Offsets point into `text`."""
    sentences = []
    for passage in find_passages(text):
        prose = text[passage.start : passage.end]
        for start, end in _sentence_spans(prose, language):
            if _ALPHANUMERIC.search(prose, start, end):
                sentences.append(
                    Sentence(
                        collapse_space(prose[start:end]),
                        passage.start + start,
                        passage.start + end,
                        passage.paragraph,
                    )
                )
    return sentences


def split_lines(text: str) -> list[Sentence]:
    """Take each line that is not blank as one sentence."""
    return [
        Sentence(collapse_space(text[start:end]), start, end) for start, end in find_lines(text)
    ]


def given_sentences(texts: Sequence[str]) -> list[Sentence]:
    """Keep sentences as they came. Offsets point into the sentences joined by one space."""
    sentences, start = [], 0
    for text in texts:
        sentences.append(Sentence(text, start, start + len(text)))
        start += len(text) + 1
    return sentences


def _sentence_spans(prose: str, language: Language) -> Iterator[tuple[int, int]]:
    uncased = prose.islower()
    start = 0
    for stop in _STOP.finditer(prose):
        if stop["closers"] is None:
            yield start, stop.end("wide")
            start = stop.end()
        elif _ends_sentence(prose, start, stop, language, uncased):
            yield start, stop.end("closers")
            start = stop.end()
    yield start, len(prose)


def _ends_sentence(
    prose: str, start: int, stop: re.Match[str], language: Language, uncased: bool
) -> bool:
    next_word = _NEXT_WORD.match(prose, stop.end())
    last_word = _LAST_WORD.search(
        prose, max(start, stop.start() - _LONGEST_ABBREVIATION), stop.start()
    )
    assert next_word and last_word  # both patterns match the empty string
    following, word = next_word[1], last_word[0].lower()
    if prose[stop.end()] in ",;:.":
        return False
    is_lower = following[:1].islower()
    if stop[0][0] != "." or stop["more_marks"]:
        trails_off = stop[0][0] in ".\u2026"
        return not is_lower or (uncased and not stop["closers"] and not trails_off)
    if word in language.titles:
        return False
    if word in language.number_abbreviations and following[:1].isdigit():
        return False
    is_initial = len(word) == 1 and word.isalpha()
    is_ordinal = (
        word.isdigit()
        and len(word) <= 2
        and (language.dotted_ordinals or last_word.start() == start)
    )
    if is_initial or is_ordinal or word in language.abbreviations or _DOTTED.fullmatch(word):
        next_is_initial = len(following) == 1 and bool(next_word[2])
        opens = following.lower() in language.sentence_openers and not next_is_initial
        return opens and not is_lower and last_word.start() > start
    if is_lower and not uncased:
        # Careless typing drops capitals, but so does the text after an unlisted abbreviation.
        return not stop["closers"] and (
            len(word) > 4 or not word or following in language.sentence_openers
        )
    return True
