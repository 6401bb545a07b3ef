"""A datatrove filter that drops texts that do not hang together, and records why."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from segue.batch.isolation import BATCH_RECORDS, in_batches, isolated
from segue.filtering.deciding import NO_SCORE, UNWANTED, Rule
from segue.filtering.judging import Judged, judge_records, language_codes
from segue.integrations.grading import THRESHOLD, ModelChoice, checked, loaded
from segue.reading.record import BadRecord, Record

_FILTER_REASONS = {NO_SCORE: "no_coherence_score", UNWANTED: "unwanted_language"}


class CoherenceFilter(BaseFilter):  # type: ignore[misc,unused-ignore]
    """Keeps what `segue filter` would. A `threshold` is its `--min-score`.

    Every document's metadata gets `coherence` (NaN if there is no score), `coherence_reason` and
    `coherence_junk` (each perhaps empty). Parquet needs the same keys and types in every document.
    """

    name = "Segue coherence"

    def __init__(
        self,
        threshold: float | None = None,
        model: ModelChoice = "fast",
        *,
        keep_unscored: bool = False,
        languages: Sequence[str] = (),
        exclusion_writer: Any = None,
        batch_size: int = BATCH_RECORDS,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self.model = loaded(model)
        self.rule = Rule(
            THRESHOLD if threshold is None else checked(threshold),
            keeps_unscored=keep_unscored,
            drops_only_junk=threshold is None and self.model.name == "fast",
            languages=language_codes(languages),
        )

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        judge, records = partial(judge_records, self.model), (Record(text=d.text) for d in batch)
        results = (own for some in in_batches(records) for own in isolated(judge, some))
        return list(map(self._verdict, batch, results))

    def _verdict(self, doc: Document, result: Judged | BadRecord) -> bool | tuple[bool, str]:
        if isinstance(result, BadRecord):
            result = Judged(result.id, None, result.error, None, None, ())
        metadata: dict[str, Any] = doc.metadata
        metadata["coherence"] = math.nan if result.score is None else result.score
        metadata["coherence_reason"] = result.reason or ""
        metadata["coherence_junk"] = result.junk or ""
        is_kept, reason = self.rule.fate(result, self.rule.min_score)
        return is_kept or (False, _FILTER_REASONS.get(reason, "low_coherence"))
