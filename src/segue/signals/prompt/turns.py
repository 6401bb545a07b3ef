"""What is read of a prompt, however long it is, and which sentences of a reply only copy it."""

import re
from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import chain

from segue.annotation.normalise import normalise
from segue.languages.detection import detect_language
from segue.languages.english.requests import OPEN_REQUEST
from segue.reading.chat import Turn

MOST_TURNS, QUESTION_TOKENS, TURN_TOKENS = 4, 160, 64
"""The user's latest turn gets the larger budget, and each of the others the smaller."""
_LONGEST_PIECE = 400  # characters
_BETWEEN_PIECES = re.compile(r"(?<=[.!?:])\s+|\n+")
_WORD = re.compile(r"\w+")
_COPIED_FROM = 0.8  # of a sentence's runs of three words


def latest_question(prompt: Sequence[Turn]) -> int:
    """The index of the user's latest turn, or else of the last."""
    return max(range(len(prompt)), key=lambda at: (prompt[at].role == "user", at))


def is_beyond_judging(prompt: Sequence[Turn]) -> bool:
    """Whether it leaves the subject open, or is in a language that the networks do not read."""
    said = " ".join(turn.text for turn in prompt if turn.role != "system")
    if OPEN_REQUEST.issuperset(_WORD.findall(said.lower())):
        return True
    return detect_language(prompt[latest_question(prompt)].text) != "en"


def budgeted(prompt: Sequence[Turn], tokens: Callable[[str], Sized]) -> list[Turn]:
    asked = latest_question(prompt)
    kept = sorted([asked, *[at for at in range(len(prompt)) if at != asked][1 - MOST_TURNS :]])
    return [Turn(prompt[at].role, _cut(prompt[at].text, tokens, at == asked)) for at in kept]


def _cut(text: str, tokens: Callable[[str], Sized], is_question: bool) -> str:
    """Whole sentences: the last, the first and the last questions, then inwards from both ends."""
    pieces, left = _pieces(text), QUESTION_TOKENS if is_question else TURN_TOKENS
    inwards = sorted(range(len(pieces)), key=lambda at: min(at + 0.5, len(pieces) - 1 - at))
    questions = [at for at, piece in enumerate(pieces) if piece.endswith("?")]
    kept: list[int] = []
    for at in dict.fromkeys([*questions[-1:], *inwards[:2], *questions[-3:], *inwards]):
        if (left := left - len(tokens(pieces[at]))) < 0 and kept:
            break
        kept.append(at)
    return " ".join(pieces[at] for at in sorted(kept))


def _pieces(text: str) -> list[str]:
    """Sentences, roughly, and what a colon or a line break sets apart."""
    pieces = filter(None, map(normalise, _BETWEEN_PIECES.split(text)))
    half = _LONGEST_PIECE // 2
    return [p if len(p) <= _LONGEST_PIECE else f"{p[:half]} {p[-half:]}" for p in pieces]


def copied(texts: Sequence[str], originals: Sequence[str]) -> list[bool]:
    """Whether each text stands in the originals, nearly word for word. "Hi" copies nothing."""
    runs = [set(_runs(text)) for text in texts]
    wanted = set(chain.from_iterable(runs))
    held = wanted.intersection(run for text in originals for run in _runs(text))
    return [bool(own) and len(own & held) >= _COPIED_FROM * len(own) for own in runs]


def copies_request(texts: Sequence[str], prompt: Sequence[Turn]) -> bool:
    """Whether they repeat what was asked, unlike a quotation of the material that came with it."""
    pieces = _pieces(prompt[latest_question(prompt)].text)
    if not (pieces := [piece for piece in pieces if any(_runs(piece))]):
        return False
    first, last = copied([pieces[0], pieces[-1]], [" ".join(texts)])
    return (first and last) or (last and pieces[-1].endswith("?"))


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = _WORD.findall(normalise(text).lower())
    return zip(words, words[1:], words[2:], strict=False)
