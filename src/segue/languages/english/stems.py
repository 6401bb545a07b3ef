"""Content words without a parser, so that the rules that compare wording serve every model."""

import re
from functools import lru_cache

from segue.languages.language import words

STOP_WORDS = words(
    "a about above across actually after again against all almost along already also although "
    "always am among an and another any anyone anything are around as at back basically be because "
    "been before behind being below between both but by can cannot could did do does doing done "
    "down during each either else enough essentially even ever every few for from further get gets "
    "got had has have having he her here hers herself him himself his how however i if in indeed "
    "instead into is it its itself just least less let like ll many may me might more most much "
    "must my myself near neither never no nobody none nor not nothing now of off often on once one "
    "ones only onto or other others otherwise our ours out over own per perhaps quite rather re "
    "really same shall she should simply since so some someone something still such than that the "
    "their theirs them themselves then there therefore these they this those though through thus "
    "to too toward towards under unless until up upon us usually ve very via was we were what "
    "whatever when where whereas whether which while who whom whose why will with within without "
    "would yet you your yours yourself don doesn didn isn aren wasn weren won wouldn couldn"
)
WORD = re.compile(r"[^\W\d_]{2,}")
_ENDING = re.compile(r"(?:'s|ies|ied|es|ed|ing|ly|(?<!s)s|e|y)$")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Rough, but the same for "close", "closes" and "closed"."""
    return word if len(word) < 4 else word[:3] + _ENDING.sub("", word[3:])


def content_words(text: str) -> dict[str, str]:
    """By their stems, in lower case and in the order of the text."""
    return {stem(word): word for word in WORD.findall(text.lower()) if word not in STOP_WORDS}
