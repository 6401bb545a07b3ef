"""Scores for a batch of columns, as Hugging Face's `datasets.map` and Ray's `map_batches` give."""

import math
from collections.abc import Mapping, MutableMapping
from typing import Any

import numpy as np

from segue.core.errors import SetupError
from segue.integrations.grading import ModelChoice, loaded


class Scorer:
    """Adds `coherence` and `coherence_reason` to a batch of texts, or of lists of sentences.

    A row with no score gets NaN and a reason. Other rows get an empty reason, so that a column's
    type never depends on its batch. `source_column` holds the texts that summaries are of, and
    `prompt_column` what the texts answer.
    """

    def __init__(
        self,
        model: ModelChoice = "default",
        *,
        column: str = "text",
        source_column: str | None = None,
        prompt_column: str | None = None,
        name: str = "coherence",
    ) -> None:
        self.model = loaded(model)
        self.column, self.name = column, name
        self._context = {"source": source_column, "prompt": prompt_column}
        # `datasets` keys its cache by this object's pickle, where a model is only its name.
        self._fingerprint = self.model.state.fingerprint()

    def __call__(self, batch: Mapping[str, Any]) -> MutableMapping[str, Any]:
        texts = ["" if cell is None else cell for cell in self._cells(batch, self.column)]
        context = {key: self._cells(batch, name) for key, name in self._context.items() if name}
        records = (
            {"sentences" if isinstance(text, list) else "text": text}
            | {key: cells[at] for key, cells in context.items()}
            for at, text in enumerate(texts)
        )
        results = list(self.model.score_many(records))
        # Ray keeps only what is returned. `datasets` applies `remove_columns` only if that is the
        # very batch that it gave.
        scored = batch if isinstance(batch, MutableMapping) else dict(batch)
        scored[self.name] = np.array([math.nan if r.score is None else r.score for r in results])
        scored[f"{self.name}_reason"] = [result.reason or "" for result in results]
        return scored

    def _cells(self, batch: Mapping[str, Any], column: str) -> list[Any]:
        if column not in batch:
            raise SetupError(f"no column {column!r} among {', '.join(map(repr, batch))}")
        if isinstance(batch[column], str):
            raise TypeError("Scorer takes a batch of rows; in datasets.map, pass batched=True")
        return [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in batch[column]]
