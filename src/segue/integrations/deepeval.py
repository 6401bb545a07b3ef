"""A DeepEval metric that calls no language model's API. Its reasons are Segue's findings."""

from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from segue.integrations.grading import THRESHOLD, ModelChoice, checked, grade, loaded
from segue.reading.record import Record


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
        # Its cache knows a metric only by this name and the threshold.
        signature = self.model.signature(Record(text=""))
        self.evaluation_model = f"segue {signature}" + "|unscored:pass" * pass_unscored
        self.include_reason = True

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        answer = test_case.actual_output or ""
        result = grade(self.model, answer, test_case.input, self.threshold, self.pass_unscored)
        self.score, self.success, self.reason = result.score, result.passed, result.reason
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        return self.measure(test_case)

    def is_successful(self) -> bool:
        return bool(self.success) and self.error is None

    @property
    def __name__(self) -> str:
        return "Coherence"
