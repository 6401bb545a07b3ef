"""What evaluation harnesses ask of an answer: a score, a pass or a fail, and the reasons."""

from os import PathLike
from typing import NamedTuple

from segue.core.errors import SetupError
from segue.core.results import Explanation
from segue.model import Model, load

ModelChoice = str | PathLike[str] | Model
THRESHOLD = 0.4
"""Below it, a text is in the band called disjointed."""
_MOST_REASONS, _LONGEST_QUOTE = 5, 50


class Verdict(NamedTuple):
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


def judge(
    model: Model, answer: str, threshold: float = THRESHOLD, pass_unscored: bool = False
) -> Verdict:
    result = model.explain(answer)
    if result.score is None:
        return Verdict(None, pass_unscored, f"No score: {result.reason}.", result.signature)
    faults = _faults(result)
    if len(faults) > _MOST_REASONS:
        faults[_MOST_REASONS:] = [f"And {len(faults) - _MOST_REASONS} more."]
    cause = [result.cause.message] if result.cause else []
    reason = "\n".join([f"Coherence {result.score:.3f}.", *cause, *faults, *result.warnings])
    return Verdict(result.score, result.score >= threshold, reason, result.signature)


def _faults(result: Explanation) -> list[str]:
    def quoted(index: int) -> str:
        text = result.sentences[index]
        return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 3]}..."

    return [
        f'Sentence {own.sentence + 1} ("{quoted(own.sentence)}"): {own.reason} [{own.rule}]'
        for own in result.findings
    ]
