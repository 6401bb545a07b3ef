"""Adds the aspect `consistency` to a bundled model.

No open set rates such faults, so their cost is set and not fitted: one that is certain takes a
typical text from 0.8 to about 0.62, out of the band `coherent`. An unexplained term costs less,
since the text's own readers may know it.
"""

from dataclasses import replace

from scipy.special import logit

from recipes.bundling import with_weights, write_bundled
from segue.models.calibration import SHUFFLED_SCORE, TYPICAL_SCORE
from segue.models.storage import read_bundled
from segue.models.weighted.weights import TEXT, Weights
from segue.signals.consistency import CHECKS

GROUP = "consistency"
COSTS = dict.fromkeys(CHECKS, 0.9) | {"undefined term": 0.5}
"""In the score's log odds."""


def add(name: str) -> None:
    state = read_bundled(name)
    text = Weights.of(state.settings["weights"][TEXT])
    unit = text.calibration.gap / float(logit(TYPICAL_SCORE) - logit(SHUFFLED_SCORE))
    state.settings["groups"][GROUP] = {}
    text = replace(
        text,
        groups=[*dict.fromkeys([*text.groups, GROUP])],
        aspects=[*dict.fromkeys([*text.aspects, GROUP])],
        signals={**text.signals, **{signal: -cost * unit for signal, cost in COSTS.items()}},
    )
    write_bundled(with_weights(state, text=text), name)
