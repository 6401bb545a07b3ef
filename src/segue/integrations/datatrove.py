"""A datatrove filter that drops texts that do not hang together, and records why."""

from os import PathLike
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from segue.batch.isolation import BATCH_RECORDS
from segue.core.errors import SetupError
from segue.models.loading import load
from segue.models.model import Model


class CoherenceFilter(BaseFilter):  # type: ignore[misc,unused-ignore]
    """Drops a document as `low_coherence`, or as `no_coherence_score` unless `keep_unscored`.

    Every document's metadata gets its `coherence`, and a `coherence_reason` if that is None.
    """

    name = "Segue coherence"

    def __init__(
        self,
        threshold: float = 0.4,
        model: str | PathLike[str] | Model = "fast",
        *,
        keep_unscored: bool = False,
        exclusion_writer: Any = None,
        batch_size: int = BATCH_RECORDS,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise SetupError(f"the threshold is a score from 0 to 1, not {threshold}")
        super().__init__(exclusion_writer, batch_size)
        self.threshold, self.keep_unscored = threshold, keep_unscored
        self.model = model if isinstance(model, Model) else load(model)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        verdicts: list[bool | tuple[bool, str]] = []
        for doc, result in zip(batch, self.model.score_many(d.text for d in batch), strict=True):
            metadata: dict[str, Any] = doc.metadata
            metadata["coherence"] = result.score
            if result.score is None:
                metadata["coherence_reason"] = result.reason
                verdicts.append(self.keep_unscored or (False, "no_coherence_score"))
            else:
                verdicts.append(result.score >= self.threshold or (False, "low_coherence"))
        return verdicts
