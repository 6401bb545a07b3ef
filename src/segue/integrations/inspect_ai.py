"""A scorer for Inspect. Its explanations are Segue's findings."""

from typing import Any

from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

from segue.integrations.grading import grade, loaded


@scorer(metrics=[mean(), stderr()])  # type: ignore[untyped-decorator,unused-ignore]
def coherence(model: str = "default", unscored: float | None = 0.0) -> Scorer:
    """Scores the model's last answer. One with no score gets `unscored`; None leaves it out."""
    grading = loaded(model)

    async def score(state: TaskState, target: Target) -> Score:
        messages = [{"role": message.role, "content": message.text} for message in state.messages]
        while messages and messages[-1]["role"] == "assistant":
            messages.pop()
        result = grade(grading, state.output.completion, messages)
        value = unscored if result.score is None else result.score
        details: dict[str, Any] = {
            "explanation": result.reason,
            "metadata": {"signature": result.signature},
        }
        return Score.unscored(**details) if value is None else Score(value=value, **details)

    return score
