"""A scorer for Inspect. Its explanations are Segue's findings."""

from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

from segue.integrations.verdict import judge, loaded


@scorer(metrics=[mean(), stderr()])  # type: ignore[untyped-decorator,unused-ignore]
def coherence(model: str = "default") -> Scorer:
    """Scores the model's last answer. One with no score is left out of the mean."""
    judging = loaded(model)

    async def score(state: TaskState, target: Target) -> Score:
        verdict = judge(judging, state.output.completion)
        details = {"explanation": verdict.reason, "metadata": {"signature": verdict.signature}}
        if verdict.score is None:
            return Score.unscored(**details)
        return Score(value=verdict.score, **details)

    return score
