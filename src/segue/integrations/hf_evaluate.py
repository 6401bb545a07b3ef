"""A metric for Hugging Face `evaluate`, which loads this very file: `evaluate.load(PATH)`."""

from statistics import fmean
from typing import Any

import datasets
import evaluate

from segue import Model, load
from segue.core.lazy import cached_property

PATH = __file__


class Coherence(evaluate.Metric):  # type: ignore[misc,unused-ignore]
    """The second argument of `evaluate.load` names the model: a bundled one, or a folder."""

    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="How well each text hangs together, from 0 to 1. It needs no references.",
            citation="",
            inputs_description="`predictions`: the texts. Optional: `prompts`, what they answer, "
            "and `sources`, what they summarise.",
            features=datasets.Features({"predictions": text}),
        )

    @cached_property
    def _model(self) -> Model:
        return load(self.config_name)

    def _compute(
        self,
        predictions: list[str],
        sources: list[str] | None = None,
        prompts: list[Any] | None = None,
    ) -> dict[str, Any]:
        absent = [None] * len(predictions)
        rows = zip(predictions, sources or absent, prompts or absent, strict=True)
        records = (
            {"text": text or "", "source": source or None, "prompt": prompt}
            for text, source, prompt in rows
        )
        results = list(self._model.score_many(records))
        scores = [result.score for result in results]
        unscored = scores.count(None)
        return {
            # No score counts as 0, or a system would gain by not answering.
            "coherence": fmean(s or 0 for s in scores) if unscored < len(scores) else None,
            "scores": scores,
            "unscored": unscored,
            "signature": next((result.signature for result in results if result.signature), ""),
        }
