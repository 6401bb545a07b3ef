"""A datatrove filter that drops texts that do not hang together, and records why."""

import math
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from segue.batch.isolation import BATCH_RECORDS
from segue.integrations.grading import THRESHOLD, ModelChoice, checked, loaded


class CoherenceFilter(BaseFilter):  # type: ignore[misc,unused-ignore]
    """Drops a document as `low_coherence`, or as `no_coherence_score` unless `keep_unscored`.

    Every document's metadata gets `coherence` and `coherence_reason`: a score and an empty string,
    or NaN and a reason. Parquet needs the same keys and types in every document.
    """

    name = "Segue coherence"

    def __init__(
        self,
        threshold: float = THRESHOLD,
        model: ModelChoice = "fast",
        *,
        keep_unscored: bool = False,
        exclusion_writer: Any = None,
        batch_size: int = BATCH_RECORDS,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self.threshold, self.keep_unscored = checked(threshold), keep_unscored
        self.model = loaded(model)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        verdicts: list[bool | tuple[bool, str]] = []
        for doc, result in zip(batch, self.model.score_many(d.text for d in batch), strict=True):
            metadata: dict[str, Any] = doc.metadata
            metadata["coherence"] = math.nan if result.score is None else result.score
            metadata["coherence_reason"] = result.reason or ""
            if result.score is None:
                verdicts.append(self.keep_unscored or (False, "no_coherence_score"))
            else:
                verdicts.append(result.score >= self.threshold or (False, "low_coherence"))
        return verdicts
