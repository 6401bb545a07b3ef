"""DUC 2004's human summaries, each shuffled, with the documents of its cluster."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segue.learning.dissimilarity import tau_coefficient
from segue.reading.record import Record, source_documents

DEVELOPMENT_CLUSTERS = 10


class Summary(NamedTuple):
    cluster: int
    written: Record
    shuffled: Record
    places: list[int]
    """Where each of the shuffled sentences was written."""

    def tau(self, order: Sequence[int]) -> float:
        """Of an order of the shuffled sentences."""
        return tau_coefficient([self.places[index] for index in order])


def read_summaries(data: Path) -> list[Summary]:
    rng = np.random.default_rng(0)
    lines = (data / "multidoc" / "duc2004.jsonl").read_text(encoding="utf-8").splitlines()
    summaries = []
    for number, cluster in enumerate(map(json.loads, lines)):
        documents = source_documents(cluster["documents"])
        for summary in cluster["summaries"]:
            places = rng.permutation(len(summary["sentences"])).tolist()
            written, shuffled = (
                Record(summary["id"], sentences=tuple(sentences), documents=documents)
                for sentences in (summary["sentences"], [summary["sentences"][p] for p in places])
            )
            summaries.append(Summary(number, written, shuffled, places))
    return summaries
