"""What evaluation harnesses ask of an answer: a score, a pass or a fail, and the reasons."""

from os import PathLike
from typing import NamedTuple

from segue.core.errors import SetupError
from segue.evaluation.answers import reasons_for
from segue.model import Model, load
from segue.reading.record import Asked

ModelChoice = str | PathLike[str] | Model
THRESHOLD = 0.4
"""Below it, a text is in the band called disjointed."""


class Grade(NamedTuple):
    score: float | None
    passed: bool
    reason: str
    signature: str


def loaded(model: ModelChoice) -> Model:
    return model if isinstance(model, Model) else load(model)


def checked(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise SetupError(f"the threshold is a score from 0 to 1, not {threshold}")
    return threshold


def grade(
    model: Model,
    answer: str,
    prompt: Asked,
    threshold: float = THRESHOLD,
    pass_unscored: bool = False,
) -> Grade:
    result = model.explain(answer, prompt=prompt)
    heading = [] if result.score is None else [f"Coherence {result.score:.3f}."]
    reason = "\n".join([*heading, *reasons_for(result), *result.warnings])
    passed = pass_unscored if result.score is None else result.score >= threshold
    return Grade(result.score, passed, reason, result.signature)
