"""A line that its writer ended by hand: does the sentence go on in the next?"""

import re

OTHER_STOPS = "。！？।॥؟۔։።။"
"""Those of scripts other than Latin, Greek and Cyrillic."""
STOP = rf"[.!?\u2026{OTHER_STOPS}][\"')\]\u2019\u201d\u00bb」』）]*"
_FINISHED = re.compile(rf"(?:{STOP}|[:：][\"')\]\u2019\u201d\u00bb]*)$")
_MARKER = re.compile(r"([-*+\u2013\u2022]|\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)])\s")
# No sentence ends in one of these, and few headings do.
_UNFINISHED = re.compile(
    r"(,|\b(a|an|the|of|to|in|into|at|on|by|for|from|with|and|or|but|than|that|which|who|whose"
    r"|because|my|our|your|their|its|is|are|was|were|der|die|das|den|dem|des|eine[mnrs]?|und|oder"
    r"|von|vom|im|zum|zur|für))$"
)
# These have a capital only where a sentence starts.
_OPENER = re.compile(
    r"(The|An?|This|That|These|There|Then|It|We|He|She|They|You|My|Our|His|Her|But|In|If) [a-z]"
    r"|(Der|Die|Das|Eine?|Er|Es|Wir|Ich) "
)
_JOINING = re.compile(
    r"(And|Or|Nor|So|Yet|For|Of|To|On|At|By|With|As|When|While|Where|Who|Its?|Their)\b"
)
_UNSPACED = re.compile(
    "[\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff]"
)
_WRAPPED_WIDTH = range(55, 121)
_LONGEST_GREETING = 4


def word_count(line: str) -> int:
    """Where a script has no spaces, a word is about two characters."""
    return len(line.split()) + (0 if line.isascii() else len(_UNSPACED.findall(line)) // 2)


def runs_on(above: str, below: str) -> bool:
    """Both are single lines, or the last and the first line of two paragraphs."""
    above, below = above.strip(), below.strip()
    end = above[-20:]
    if not above or not below or _FINISHED.search(end) or _MARKER.match(below):
        return False
    if below[0].islower():
        return not any(map(str.isupper, below[1:3]))  # "iPhone" may open a sentence
    if _OPENER.match(below):
        return False
    if end.endswith(","):
        return len(above.split(maxsplit=_LONGEST_GREETING)) > _LONGEST_GREETING  # "Dear Ann,"
    if _UNFINISHED.search(end):
        return True
    # A full line broke before a name if the sentence then ends within a few words.
    return len(above) in _WRAPPED_WIDTH and bool(re.match(r"\S+( \S+)?[.!?,](\s|$)", below[:60]))


def breaks_before_name(above: str, below: str) -> bool:
    """A long line that ends in a plain word, above a capital that opens no sentence."""
    words = above.split()
    is_open = len(words) > _LONGEST_GREETING and words[-1].isalnum()
    is_running = 2 * sum(map(str.islower, words)) > len(words)
    return is_open and is_running and not (_OPENER.match(below) or _JOINING.match(below))


def ends_without_stop(above: str, below: str, is_typed: bool) -> bool:
    """Whether only the break ends the sentence. `is_typed`: no program wrapped these lines."""
    if not above[-1].isalnum() or not below[0].isupper() or runs_on(above, below):
        return False
    return is_typed or bool(_OPENER.match(below))
