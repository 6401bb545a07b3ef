"""Tables 2 to 4 and Figure 1, and the table that tells where the paper's gain comes from."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mode

import numpy as np

from benchmarks.common import print_table
from benchmarks.feng_hirst import published
from benchmarks.feng_hirst.ordering import COSTS, PERMUTATION_SETS, RANKS, SCHEMES, VALIDATED
from segue.evaluation.statistics import wilcoxon_p
from segue.learning.dissimilarity import METRICS

Results = Mapping[tuple[str, str, str], Sequence[dict]]
"""By corpus, coreference and permutation set: what `multiple_ranks` gave under each seed."""
STANDARD, MULTIPLE = [0], list(range(1, len(SCHEMES)))


class Runs:
    """One corpus, condition and permutation set, under every seed."""

    def __init__(self, results: Sequence[dict], tested_on: str) -> None:
        counts = np.array([result[tested_on] for result in results])
        self._shares = counts[..., 0] / counts[..., 1]  # seeds, schemes, costs, documents
        self.accuracy = 100 * counts[..., 0].sum(axis=-1) / counts[..., 1].sum(axis=-1)
        self._validation = np.array([result["validation"] for result in results])
        self._cost = self._validation.argmax(axis=-1) + VALIDATED.start
        self.tuned = np.take_along_axis(self.accuracy, self._cost[..., None], axis=-1)[..., 0]
        """Seeds by schemes, each at its cross-validated cost."""

    def cell(self, schemes: list[int], by_test: bool) -> str:
        """The mean over seeds of the best scheme, * or † if it beats or loses to the standard."""
        merit = self.tuned if by_test else self._validation.max(axis=-1)
        best = np.array(schemes)[merit[:, schemes].argmax(axis=1)]
        figure = f"{self.tuned[np.arange(len(best)), best].mean():.1f}"
        if schemes == STANDARD:
            return figure
        gains = self._by_document(best) - self._by_document(np.zeros_like(best))
        mark = ("*" if gains.mean() > 0 else "†") if wilcoxon_p(gains) < 0.05 else ""
        return f"{figure}{mark} ({str(SCHEMES[mode(best.tolist())][0]).replace('raw', 'N')})"

    def _by_document(self, schemes: np.ndarray) -> np.ndarray:
        seeds = np.arange(len(schemes))
        return self._shares[seeds, schemes, self._cost[seeds, schemes]].mean(axis=0)


def print_tables(results: Results) -> None:
    columns = ("paper", "C by test", "C by CV")
    header = ["trained, tested on", "model"]
    header += [f"{corpus.title()}: {c}" for corpus in published.CORPORA for c in columns]
    for coreference, number in published.TABLE_OF.items():
        print(f"\nTable {number}: --coreference {coreference}")
        print_table(header, _rows(results, coreference))
    spreads = [Runs(own, key[2]).tuned.std(axis=0).mean() for key, own in results.items()]
    print(f"\nMean standard deviation over seeds: {np.mean(spreads):.1f}")
    print("\nTrained on PS_M, tested on PS_BL, at one cost: standard → best of the test split")
    header = ["corpus, coreference", "paper", *(f"cost {cost:,.0f}" for cost in COSTS)]
    print_table(header, _fixed_cost_rows(results))


def _rows(results: Results, coreference: str) -> Iterator[list[str]]:
    for trained_on, tested_on in [*((name, name) for name in PERMUTATION_SETS), ("PS_M", "PS_BL")]:
        runs = [Runs(results[c, coreference, trained_on], tested_on) for c in published.CORPORA]
        for model in ("standard", *METRICS):
            schemes = STANDARD if model == "standard" else _schemes_of(model)
            row = [f"{trained_on}, {tested_on}" if model == "standard" else "", model]
            papers = published.ORDERING[coreference, trained_on][model]
            for paper, own in zip(papers, runs, strict=True):
                row += [paper, own.cell(schemes, by_test=True), own.cell(schemes, by_test=False)]
            yield row


def _fixed_cost_rows(results: Results) -> Iterator[list[str]]:
    for coreference in published.TABLE_OF:
        for column, corpus in enumerate(published.CORPORA):
            paper = {m: v[column][:4] for m, v in published.ORDERING[coreference, "PS_M"].items()}
            accuracy = Runs(results[corpus, coreference, "PS_M"], "PS_BL").accuracy
            standard, best = accuracy[:, 0].mean(0), accuracy[:, MULTIPLE].max(1).mean(0)
            yield [
                f"{corpus.title()}, {coreference}",
                f"{paper.pop('standard')} → {max(paper.values(), key=float)}",
                *(
                    f"{before:.1f} → {after:.1f}"
                    for before, after in zip(standard, best, strict=True)
                ),
            ]


def _schemes_of(metric: str) -> list[int]:
    return [index for index in MULTIPLE if SCHEMES[index][1] == metric]


def draw_figure(results: Results, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 3.6), layout="constrained")
    axes = figure.subplots()
    labels = ["standard", *map(str, RANKS)]
    for (corpus, coreference, metric), marker in zip(published.FIGURE_1, "os^vD", strict=True):
        tuned = Runs(results[corpus, coreference, "PS_BL"], "PS_BL").tuned.mean(axis=0)
        label = f"{corpus.title()}, {coreference}, {metric}"
        axes.plot(labels, tuned[STANDARD + _schemes_of(metric)], marker=marker, label=label)
    axes.set(xlabel="ranks (C)", ylabel="accuracy on PS_BL (%)")
    figure.legend(loc="outside right center", frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "segue"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
