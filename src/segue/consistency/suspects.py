"""Words that may be a slip for others, and the odds that they are.

`recipes/consistency.py` fits the weights. They depend on no model.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from segue.consistency.statements import finding
from segue.consistency.units import Unit
from segue.core.findings import SUGGESTION_FROM, Finding

WEIGHTS = Path(__file__).with_name("weights.json")
Evidence = Mapping[str, float]


class Suspect(NamedTuple):
    unit: Unit
    span: tuple[int, int]
    other: Unit
    other_span: tuple[int, int]
    """Where the words stand that it may be a slip for."""
    reason: str
    message: str
    odds: float

    @property
    def sentence(self) -> int:
        return self.unit.sentence

    @property
    def chance(self) -> float:
        return 1 / (1 + math.exp(-self.odds))

    def finding(self, chance: float) -> Finding:
        related = self.other.place(*self.other_span)
        return finding(self.unit, self.span, self.reason, self.message, chance, related)


def likely(suspects: Iterable[Suspect]) -> Iterator[Finding]:
    return (own.finding(own.chance) for own in suspects if own.chance >= SUGGESTION_FROM)


def log_odds(check: str, evidence: Evidence) -> float:
    weights = _weights()[check]
    return weights["bias"] + sum(weights.get(name, 0) * value for name, value in evidence.items())


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))
