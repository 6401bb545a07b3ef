"""A DeepEval metric that calls no language model's API. Its reasons are Segue's findings."""

from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from segue.integrations.verdict import THRESHOLD, ModelChoice, checked, judge, loaded


class CoherenceMetric(BaseMetric):  # type: ignore[misc,unused-ignore]
    """Passes an `actual_output` that scores `threshold` or more."""

    def __init__(
        self,
        threshold: float = THRESHOLD,
        model: ModelChoice = "default",
        *,
        pass_unscored: bool = False,
    ) -> None:
        # DeepEval copies a metric for each case, from the attributes named as these arguments.
        self.threshold, self.pass_unscored = checked(threshold), pass_unscored
        self.model = loaded(model)
        self.evaluation_model = f"segue {self.model.name}"
        self.include_reason = True

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        answer = test_case.actual_output or ""
        verdict = judge(self.model, answer, self.threshold, self.pass_unscored)
        self.score, self.success, self.reason = verdict.score, verdict.passed, verdict.reason
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        return self.measure(test_case)

    def is_successful(self) -> bool:
        return bool(self.success) and self.error is None

    @property
    def __name__(self) -> str:
        return "Coherence"
