"""The light model's terms in a reader's words. Sentences are counted from 1 in them."""

import numpy as np

from segue.models.light.signals import REPETITIONS, Arrangement
from segue.signals.cues import Need

STRANGER_BELOW = -0.8  # log odds of belonging
_PLAIN_REPETITION = 0.5
_CLEAR_ODDS = 1.0
_NEEDS = {
    "unmet pronoun": "'{}' has nothing to refer to",
    "unmet demonstrative": "'{}' has not been mentioned",
    "unmet definite": "'{}' has not been introduced",
    "late demonstrative": "'{}' is only introduced later",
    "late definite": "'{}' is only introduced later",
    "late short name": "'{}' comes before the full name",
}


class Reasons:
    """Gives words to a term only where what they say is plainly so."""

    def __init__(self, written: Arrangement) -> None:
        self._cues = written.evidence.cues
        unmet, later = written.unmet()
        self._needs = {
            f"unmet {kind}": (mask if kind == "pronoun" else mask & ~later)[0]
            for kind, mask in unmet.items()
        }
        self._needs |= {f"late {kind}": (mask & later)[0] for kind, mask in unmet.items()}
        self._belongs = written.at(1, written.ahead["belongs"])[0]
        self._swapped = written.at(1, written.back["link"] - np.maximum(written.ahead["link"], 0))[
            0
        ]
        self._company = written.company().max(axis=0)[0]
        self._repeated = _repeated_sentences(written)

    def of(self, signal: str, place: int) -> str:
        cues = self._cues[place]
        if signal in _NEEDS:
            need = self._first_need(signal, place)
            return _NEEDS[signal].format(need.words) if need else ""
        if signal.startswith("same ") and place in self._repeated:
            return self._repeated[place]
        match signal:
            case "opening connective":
                return f"opens with '{cues.connective}', which needs something before it"
            case "stranger" if self._company[place] < STRANGER_BELOW and len(self._cues) > 2:
                return "does not seem to belong here"
            case "unrelated" if self._belongs[place] < -_CLEAR_ODDS:
                return f"changes the subject of sentence {place}"
            case "backwards link" if self._swapped[place] > _CLEAR_ODDS:
                return f"would read better before sentence {place}"
            case "no shared entity" if not any(need.kind == "pronoun" for need in cues.needs):
                return f"shares no noun with sentence {place}"
            case "tense shift":
                return f"shifts to the {'present' if cues.tense > 0 else 'past'} tense"
            case "year goes back":
                return f"goes back from {self._cues[place - 1].year} to {cues.year}"
        return ""

    def _first_need(self, signal: str, place: int) -> Need | None:
        mask = int(self._needs[signal][place])
        return self._cues[place].needs[(mask & -mask).bit_length() - 1] if mask else None


def _repeated_sentences(written: Arrangement) -> dict[int, str]:
    strength = np.mean([written.repetition(name)[:, 0] for name in REPETITIONS], axis=0)
    repeated = {
        place: f"nearly repeats sentence {place - strength[:, place].argmax()}"
        for place in np.flatnonzero(strength.max(axis=0) > _PLAIN_REPETITION).tolist()
    }
    first_said: dict[int, int] = {}
    for place, wording in enumerate(written.evidence.wording.tolist()):
        if first_said.setdefault(wording, place) != place:
            repeated[place] = f"repeats sentence {first_said[wording] + 1}"
    return repeated
