"""What the default model weighs at each place. In every signal, more is better."""

from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats
from segue.models.default.probes import PROBES
from segue.models.default.reading import Reading

FLOW, WORDING, REPETITION = ASPECTS = ("flow", "wording", "repetition")


class Signal(NamedTuple):
    aspect: str
    of_link: bool = False
    """If so the first sentence has none, and a break or a heading excuses part of a low one."""
    reason: str = ""
    """Its words where it is far below that of sound prose."""


SIGNALS = {
    "context gain": Signal(FLOW, True, "little of what came before prepares for it"),
    "predecessor gain": Signal(FLOW, True, "its opening does not pick up the sentence before"),
    "follows": Signal(FLOW, True, "does not read as the next sentence"),
    "sense": Signal(FLOW, True, "does not fit what was said before"),
    "pair link": Signal(FLOW, True),
    "pair order": Signal(FLOW),
    "likelihood": Signal(WORDING, reason="its wording is very unusual"),
    "expected wording": Signal(WORDING),
    "grammar": Signal(WORDING, reason="its wording is hard to follow"),
    "repeated phrases": Signal(REPETITION, reason="reuses earlier phrases"),
    "said before": Signal(REPETITION),
}
MEASURES = (
    "gain",
    "opening gain",
    "log probability",
    "fresh tokens",
    "surprise",
    "repeated",
    *PROBES,
)

_GAIN_UNIT = 4.0  # nats; beyond a few, more gain means a longer sentence and no better link
_TYPICAL_TOKEN = -3.5
_EASIEST, _RAREST = -2.5, -14.0
"""In nats. A sentence that is easier to predict than the first earns no more, which keeps bland and
machine-made text from winning; and a name or a technical word costs no more than the second."""


def measures(reading: Reading, odds: Floats) -> Floats:
    """The few numbers that are kept of a reading, as `MEASURES` names them."""
    fresh, read = reading.is_fresh, reading.in_context.log_probabilities
    alone, opening = reading.alone.log_probabilities, reading.after_parent.log_probabilities
    return np.array(
        [
            fresh @ (read - alone),
            fresh[: len(opening)] @ (opening - alone[: len(opening)]),
            fresh @ np.maximum(read, _RAREST),
            fresh.sum(),
            fresh @ (read - reading.in_context.expected),
            reading.repeated_share,
            *odds,
        ]
    )


def read_signals(measured: dict[str, Floats]) -> dict[str, Floats]:
    """From measures of orders by places. A sentence's wording counts by its length."""
    tokens = measured["fresh tokens"]
    share = tokens / tokens.mean(axis=-1, keepdims=True)
    ease = _capped(measured["log probability"] / tokens, _EASIEST)
    return {
        "context gain": np.arcsinh(measured["gain"] / _GAIN_UNIT),
        "predecessor gain": np.arcsinh(measured["opening gain"] / _GAIN_UNIT),
        "follows": _capped(measured["follows"], 1, softness=1),
        "sense": _capped(measured["sense"], 1.5, softness=1),
        "likelihood": share * (ease - _TYPICAL_TOKEN),
        "expected wording": share * _capped(measured["surprise"] / tokens, 0),
        "grammar": _capped(measured["grammar"], 0, softness=1),
        "repeated phrases": -np.sqrt(measured["repeated"]),
    }


def link_signs(measured: dict[str, Floats], has_link: Floats) -> dict[str, Floats]:
    """What the rules weigh of single sentences. One that continues nothing has no link."""
    tokens, gain = measured["fresh tokens"], np.arcsinh(measured["gain"] / _GAIN_UNIT)
    return {
        "nats": measured["gain"],
        "first": 1.0 - has_link,
        "opens": gain * (1 - has_link),
        "gain": gain * has_link,
        "opening gain": np.arcsinh(measured["opening gain"] / _GAIN_UNIT) * has_link,
        "follows": measured["follows"] * has_link,
        "sense": measured["sense"] * has_link,
        "grammar": measured["grammar"],
        "likelihood": measured["log probability"] / tokens,
        "surprise": measured["surprise"] / np.sqrt(tokens),
    }


def _capped(values: Floats, top: float, softness: float = 0.5) -> Floats:
    """Softly, so that two orders never tie."""
    return top - softness * np.logaddexp(0, (top - values) / softness)
