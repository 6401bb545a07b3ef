"""Table 5: rating the summaries of DUC 2003, through `segue.train` and `score_many`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import comb
from pathlib import Path

import numpy as np

import segue
from benchmarks.common import print_table
from benchmarks.feng_hirst import published
from segue.core.arrays import TIE
from segue.evaluation.agreement import Panel
from segue.evaluation.statistics import interval, wilcoxon_p
from segue.reading.judgements import JudgementFields, Pair, pair_indices, paired_records, read_pairs
from segue.reading.paths import read_records
from segue.reading.record import Record

# The last is not the paper's. It was the steadiest in cross-validation on the training pairs.
ENTITIES = {
    "oracle": {"coreference": "oracle"},
    "none": {},
    "none without salience": {"salience": 0},
}
ROWS = list(product(ENTITIES, ("supervised", "continuity", "edit")))


@dataclass(frozen=True)
class Split:
    records: list[Record]
    pairs: list[Pair]

    @classmethod
    def read(cls, data: Path, name: str) -> "Split":
        pairs = read_pairs(data / "summaries" / f"duc2003.pairs.{name}.jsonl")
        records = list(read_records([data / "summaries" / "duc2003.jsonl"]))
        return cls(paired_records(records, pairs), pairs)

    @property
    def clusters(self) -> np.ndarray:
        return np.array([record.fields["cluster"] for record in self.records])

    def without(self, cluster: str) -> "Split":
        kept = [record for record in self.records if record.fields["cluster"] != cluster]
        ids = {record.id for record in kept}
        return Split(kept, [pair for pair in self.pairs if ids.issuperset(pair)])

    def panel(self) -> Panel:
        judgements = [JudgementFields().read(record) for record in self.records]
        return Panel(judgements, pair_indices(self.records, self.pairs))


def scores(train: Split, test: Sequence[Record], learning: str, **grid: object) -> list[float]:
    """`learning` is "supervised", or the metric that ranks the alignments."""
    signal = (
        {"pairs": train.pairs}
        if learning == "supervised"
        else {"learn_from": "references", "metric": learning}
    )
    model = segue.train(train.records, model="grid", **signal, **grid)
    return [np.nan if r.score is None else r.score for r in model.score_many(test)]


def table_5_row(train: Split, test: Split, entities: str, learning: str) -> dict:
    grid = ENTITIES[entities]
    held_out = np.zeros(len(test.records))
    for cluster in set(test.clusters):
        own = np.flatnonzero(test.clusters == cluster)
        records = [test.records[index] for index in own]
        held_out[own] = scores(train.without(cluster), records, learning, **grid)
    return {"scores": scores(train, test.records, learning, **grid), "held_out": held_out.tolist()}


def wins(own: Sequence[float], pairs: np.ndarray) -> np.ndarray:
    better, worse = np.array(own, dtype=np.float64)[pairs].T
    return better - worse > TIE


def print_table_5(results: Mapping[tuple[str, str], dict], test: Split) -> None:
    panel, humans = test.panel(), [float(record.fields["human"]) for record in test.records]
    n_full = comb(len(humans), 2) - comb(int(sum(humans)), 2)
    same, full = panel.pairs["preferences"], panel.pairs["all_pairs"]
    print(f"\nTable 5: {len(same)} same-cluster pairs; {len(full)} of {n_full} are rated apart")

    def cells(own: Sequence[float], baseline: Sequence[float]) -> Iterator[str]:
        measured = panel.measure(np.array(own, dtype=np.float64))
        for name, pairs in (("preferences", same), ("all_pairs", full)):
            gains = wins(own, pairs).astype(float) - wins(baseline, pairs)
            cluster_of = np.unique(test.clusters, return_inverse=True)[1][pairs[:, 0]]
            is_real = wilcoxon_p(np.bincount(cluster_of, gains)) < 0.05
            mark = ("*" if gains.sum() > 0 else "†") if is_real else ""
            low, high = interval(100 * measured[name].resampled)
            yield f"{100 * measured[name].value:.1f}{mark} ({low:.0f} to {high:.0f})"
        yield f"{100 * wins(own, full).sum() / n_full:.1f}"

    rows = []
    for (entities, learning), result in results.items():
        paper = published.SUMMARIES.get((entities, learning), ("", ""))
        ours, *ours_full = cells(result["scores"], results[entities, "supervised"]["scores"])
        held_out = f"{100 * wins(result['held_out'], same).mean():.1f}"
        rows.append([f"{entities}, {learning}", paper[0], ours, held_out, paper[1], *ours_full])
    lengths = [len(record.sentences) for record in test.records]
    for name, own in (("more sentences wins", lengths), ("the human one wins", humans)):
        ours, *ours_full = cells(own, own)
        rows.append([name, "", ours, "", "", *ours_full])
    header = ["same cluster: paper", "ours", "cluster left out", "full: paper", "ours"]
    print_table(["model", *header, f"of all {n_full:,}"], rows)
