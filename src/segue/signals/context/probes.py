"""Linear heads on the language model's states. Each gives log odds that a sentence is sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.core.arrays import Arrays, Floats
from segue.signals.context.reading import Reading

PROBES = ("follows", "sense", "grammar")
_OPENING, _WHOLE, _LAST = range(3)


def features(reading: Reading, is_brief: bool) -> Floats:
    """What the context changes in the states, which holds across genres; and the states."""
    context, alone, paired = (
        each.states.astype(np.float32)
        for each in (reading.in_context, reading.alone, reading.after_parent)
    )
    change, width = context - alone, context.shape[1] // 3
    middle = slice(width, 2 * width)  # of the three tapped layers
    changes = [change[_OPENING]]
    if not is_brief:
        changes = [change[_WHOLE], change[_OPENING, middle], (paired - alone)[_OPENING, middle]]
        changes.append(change[_LAST, middle])
    return np.concatenate([*changes, *context[[_OPENING, _LAST, _WHOLE], middle]])


@dataclass(frozen=True)
class Probes:
    weights: Floats
    """A row for each of `PROBES`."""
    biases: Floats
    is_brief: bool
    """Whether a brief reading is all that they need."""

    @classmethod
    def from_arrays(cls, arrays: Arrays, is_brief: bool) -> Self:
        return cls(arrays["probes.weights"], arrays["probes.biases"], is_brief)

    def arrays(self) -> Arrays:
        return {"probes.weights": self.weights, "probes.biases": self.biases}

    def odds(self, readings: Sequence[Reading]) -> Floats:
        """Row by row and in 64 bits, so that no digit depends on the batch."""
        inputs = (features(reading, self.is_brief).astype(float) for reading in readings)
        return np.array([self.weights @ own for own in inputs]) + self.biases
