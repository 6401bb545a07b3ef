"""What the signals are like in sound prose."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.models.default.assessment import DefaultAssessment
from segue.models.default.signals import SIGNALS


def sound_signals(sound: Sequence[DefaultAssessment]) -> dict[str, Floats]:
    """Each signal's values, at every place that has it."""
    if not sound:
        return {}
    return {
        name: np.concatenate([own.written_signals[name][0, int(signal.of_link) :] for own in sound])
        for name, signal in SIGNALS.items()
    }


def typical_signals(sound: Sequence[DefaultAssessment]) -> dict[str, float]:
    return {name: float(values.mean()) for name, values in sound_signals(sound).items()}
