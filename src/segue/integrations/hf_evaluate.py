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
            inputs_description="`predictions`: the texts. `sources`: what they summarise, if any.",
            features=datasets.Features({"predictions": text}),
        )

    @cached_property
    def _model(self) -> Model:
        return load(self.config_name)

    def _compute(self, predictions: list[str], sources: list[str] | None = None) -> dict[str, Any]:
        pairs = zip(predictions, sources or [""] * len(predictions), strict=True)
        records = ({"text": text or "", "source": source or None} for text, source in pairs)
        results = list(self._model.score_many(records))
        scores = [result.score for result in results if result.score is not None]
        return {
            "coherence": fmean(scores) if scores else None,
            "scores": [result.score for result in results],
            "unscored": len(results) - len(scores),
            "signature": next((result.signature for result in results if result.signature), ""),
        }
