"""Texts that people rated, as `ratings/` and `summaries/` hold them."""

import gzip
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from segue.core.arrays import Floats, Ints
from segue.reading.record import Record, as_record


@dataclass(frozen=True)
class Rated:
    records: list[Record]
    ratings: Floats
    groups: Ints
    """Texts of one group answer the same prompt, or summarise the same source."""

    def spearman(self, scores: Floats, within_groups: bool = False) -> float:
        """A text with no score counts as the median one."""
        scores = np.where(np.isnan(scores), np.nanmedian(scores), scores)
        groups = self.groups * within_groups
        each = (spearmanr(scores[groups == g], self.ratings[groups == g]) for g in set(groups))
        return float(np.nanmean([result.statistic for result in each]))


def rows_of(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def sampled(
    rows: Sequence[dict[str, Any]], most: int | None, by: str = "id"
) -> list[dict[str, Any]]:
    """The rows of `most` values of a key, by their hash: a larger sample holds a smaller one."""
    keys = sorted({str(row[by]) for row in rows}, key=lambda key: zlib.crc32(key.encode()))[:most]
    return [row for row in rows if str(row[by]) in keys]


def read_rated(data: Path, name: str, most_groups: int | None = None) -> Rated:
    if name == "summeval":
        rows = [
            {"text": s["text"], "rating": s["coherence"], "group": at, "source": article["source"]}
            for at, article in enumerate(rows_of(data / "summaries" / "summeval.jsonl"))
            for s in article["summaries"]
        ]
    elif name == "ellipse":
        essays = rows_of(data / "essays" / "ellipse.jsonl.gz")
        rows = [row | {"rating": row["cohesion"], "group": row["id"]} for row in essays]
    else:
        rows = rows_of(data / "ratings" / f"{name}.jsonl.gz")
    rows = sampled(rows, most_groups, "id" if rows[0]["group"] is None else "group")
    return Rated(
        list(map(as_record, rows)),
        np.array([row["rating"] for row in rows], dtype=float),
        np.unique([str(row["group"]) for row in rows], return_inverse=True)[1],
    )
