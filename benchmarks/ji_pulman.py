"""Ji & Pulman's (2006) evaluation on DUC 2004, beside their figures, and other readings of it.

python -m benchmarks.ji_pulman --data DIR --plot tau-against-x.svg
"""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import entr, softmax
from scipy.stats import ttest_rel
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from benchmarks.common import arguments, print_table
from benchmarks.duc2004 import DEVELOPMENT_CLUSTERS, Summary, read_summaries
from segue.core.arrays import Floats, Ints
from segue.languages import ENGLISH
from segue.learning.dissimilarity import tau_coefficient
from segue.ordering.items import find_items
from segue.ordering.sources.classes import (
    STEPS,
    TOP_SHARE,
    Classes,
    manifold_classes,
    word_weights,
)
from segue.ordering.sources.cluster import Cluster, build_cluster, count_words, rarity, stop_words
from segue.ordering.sources.network import distances, until_connected, walk_steps
from segue.ordering.sources.sequences import ORDERINGS, class_sequences, greedy_order

RUNS, SUMMARIES_A_RUN = 20, 10
SHARES = [share / 10 for share in range(1, 11)]
TOP = SHARES.index(TOP_SHARE)
NEAREST = 10
PAPER_ENTROPY = [0.23, 0.26, 0.32, 0.35, 0.42, 0.46, 0.48, 0.59, 0.65, 0.70]
PAPER_SVM_ENTROPY = [0.22, 0.27, 0.43, 0.49, 0.51, 0.55, 0.57, 0.62, 0.69, 0.73]
PAPER_TAU = {1: (0.42, 0.31, 0.33), 2: (0.33, 0.26, 0.29), 3: (0.27, 0.21, 0.25)}
PAPER_ENTROPY_RISE = {1: 0, 2: 0.124, 3: 0.182}
PAPER_STEPS = [16, 8, 14, 12, 21]


@dataclass(frozen=True)
class Reading:
    """Choices that the paper leaves open. The defaults are Segue's."""

    merged: int = 1
    keeps_stop_words: bool = False
    by_rarity: bool = True
    graph: Literal["connectable", "literal", "nearest"] = "connectable"
    steps: Sequence[int] = STEPS


READINGS = {
    "Segue's: no stop words, tf-idf": Reading(),
    "stop words kept": Reading(keeps_stop_words=True),
    "plain counts": Reading(by_rarity=False),
    "plain counts, stop words kept": Reading(keeps_stop_words=True, by_rarity=False),
    "plain counts, literal threshold": Reading(by_rarity=False, graph="literal"),
    f"{NEAREST} nearest neighbours": Reading(graph="nearest"),
    "t fixed at 14, the paper's median": Reading(steps=(14,)),
}


class Measures(NamedTuple):
    """Of one summary, or stacked for all. Rows are SHARES, and columns ORDERINGS."""

    tau: Floats
    leaking_tau: Floats
    """With ties left in the written order, as happens if the input is not shuffled."""
    entropy: Floats
    svm_entropy: Floats
    steps: Ints


def svm_classes(weights: csr_array, n_classes: int) -> Classes:
    """The paper's comparison: linear SVMs, one against the rest, on the summary's sentences.

    One example a class is too few for Platt's scaling, so a softmax gives the probabilities.
    """
    unit = normalize(weights)
    kernel = (unit @ unit[:n_classes].T).toarray()
    decisions = [
        SVC(kernel="precomputed", C=1000)
        .fit(kernel[:n_classes], np.arange(n_classes) == k)
        .decision_function(kernel[n_classes:])
        for k in range(n_classes)
    ]
    return Classes(softmax(decisions, axis=0))


def pointwise_entropy(probabilities: Floats) -> float:
    """The mean binary entropy of the cells, in bits: 0 for sharp classes, and at most 1."""
    cells = np.clip(probabilities, 0, 1)
    return float((entr(cells) + entr(1 - cells)).mean() / np.log(2))


def measure(summary: Summary, reading: Reading) -> Measures:
    items = find_items(summary.shuffled, ENGLISH)
    n, places = len(items), np.array(summary.places)[items.given_at]
    cluster = merge(build_cluster(summary.shuffled.documents, ENGLISH), reading.merged)
    weights = weigh_words(items.texts, cluster, reading)
    classes = manifold_classes(walk_steps(edges(distances(weights), reading)), n, reading.steps)

    def taus(numbering: Ints) -> Floats:
        """Ties go to the class that comes first in `numbering`."""
        renumbered, rows = Classes(classes.posterior[numbering]), []
        for share in SHARES:
            sequences = class_sequences(renumbered.labels(share), cluster)
            orders = [greedy_order(ordering(sequences, n), n) for ordering in ORDERINGS.values()]
            rows.append([tau_coefficient(places[numbering][order].tolist()) for order in orders])
        return np.array(rows)

    def entropies(found: Classes) -> Floats:
        return np.array([pointwise_entropy(found.top(share)) for share in SHARES])

    svm = entropies(svm_classes(weights, n)) if reading == Reading() else np.zeros(0)
    steps = np.array(classes.steps)
    return Measures(taus(np.arange(n)), taus(places.argsort()), entropies(classes), svm, steps)


def merge(cluster: Cluster, size: int) -> Cluster:
    """Join each `size` consecutive sentences of a document into one."""
    starts = np.flatnonzero(cluster.position % size == 0)
    spans = zip(starts, [*starts[1:], None], strict=True)
    texts = [" ".join(cluster.texts[start:end]) for start, end in spans]
    return replace(cluster, texts=texts, owner=cluster.owner[starts])


def weigh_words(summary: list[str], cluster: Cluster, reading: Reading) -> csr_array:
    if reading.by_rarity and not reading.keeps_stop_words:
        return word_weights(summary, cluster)
    skipped = () if reading.keeps_stop_words else stop_words(ENGLISH)
    counts = count_words([*summary, *cluster.texts], skipped)
    return csr_array(counts * rarity(counts)) if reading.by_rarity else counts


def edges(distance: csr_array, reading: Reading) -> csr_array:
    dense = distance.toarray()
    if reading.graph == "nearest":
        both = np.where(dense + dense.T > 0, dense + dense.T, np.inf)
        near = both <= np.sort(both, axis=1)[:, NEAREST - 1, None]
        return csr_array(dense * (near | near.T))
    if reading.graph == "literal" and connected_components(distance, directed=False)[0] > 1:
        return csr_array(np.triu(np.where(dense > 0, dense, 1), 1))
    return until_connected(distance)


def draw_runs(clusters: Ints) -> Ints:
    """The paper's protocol: each run takes ten random clusters, and one summary of each."""
    rng = np.random.default_rng(0)
    drawn = [rng.choice(np.unique(clusters), SUMMARIES_A_RUN, replace=False) for _ in range(RUNS)]
    return np.array([[rng.choice(np.flatnonzero(clusters == c)) for c in run] for run in drawn])


def figures(values: Sequence[float] | Floats) -> list[str]:
    return [f"{value:.2f}" for value in values]


def print_entropy(measures: Measures, runs: Ints) -> None:
    ours, svm = measures.entropy[runs].mean(axis=1), measures.svm_entropy[runs].mean(axis=1)
    p_values = ttest_rel(ours, svm).pvalue
    print_table(
        ["entropy, top %", *(f"{100 * share:.0f}" for share in SHARES)],
        [
            ["manifold", *figures(ours.mean(axis=0))],
            ["manifold, paper", *figures(PAPER_ENTROPY)],
            ["SVM", *figures(svm.mean(axis=0))],
            ["SVM, paper", *figures(PAPER_SVM_ENTROPY)],
            ["p, paired t-test", *("<.001" if p < 0.001 else f"{p:.3f}" for p in p_values)],
        ],
    )


def print_merged(merged: dict[int, Measures], runs: Ints) -> None:
    def row(size: int, measures: Measures) -> list[object]:
        rise = measures.entropy[runs, TOP].mean() / merged[1].entropy[runs, TOP].mean() - 1
        taus = zip(measures.tau[runs, TOP].mean(axis=(0, 1)), PAPER_TAU[size], strict=True)
        cells = [f"{ours:.2f} ({paper:.2f})" for ours, paper in taus]
        return [size, *cells, f"{rise:+.1%} ({PAPER_ENTROPY_RISE[size]:+.1%})"]

    header = ["source sentences merged", *ORDERINGS, "rise in entropy"]
    print_table(header, [row(*pair) for pair in merged.items()])
    print("\nThe paper's figures are in brackets.")


def print_readings(found: dict[Reading, Measures], is_development: Ints) -> None:
    def row(name: str, measures: Measures) -> list[str]:
        tau, leaking = measures.tau[:, TOP], measures.leaking_tau
        groups = (tau[is_development], tau, leaking[:, TOP], leaking[:, 0])
        return [name, *(" / ".join(figures(group.mean(axis=0))) for group in groups)]

    leak = "ties in the written order"
    header = ["reading (HO / MO / PO)", "development", "all", leak, "the same, top 10%"]
    print_table(header, [row(name, found[reading]) for name, reading in READINGS.items()])
    steps = Counter(
        t for r in READINGS.values() if r.steps == STEPS for t in found[r].steps.tolist()
    )
    print(f"\nt chosen, and how often: {dict(Counter(found[Reading()].steps.tolist()))}")
    print(f"Over all the readings: {dict(steps)}. The paper's five: {PAPER_STEPS}")


def plot_curve(tau: Floats, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    axes = Figure(figsize=(6, 3.4), layout="constrained").subplots()
    x = 1 - np.array(SHARES)
    for name, curve, paper in zip(ORDERINGS, tau.T, PAPER_TAU[1], strict=True):
        (line,) = axes.plot(x, curve, marker=".", label=name)
        axes.plot(x[TOP], paper, marker="*", markersize=10, color=line.get_color())
    axes.plot([], [], "k*", label="the paper's figure")
    axes.set(
        xlabel="x (the top 1 - x of each class is kept)", ylabel="Kendall's tau", ylim=(0, 0.5)
    )
    axes.legend(loc="upper left", frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        axes.figure.savefig(path)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--plot", type=Path, default=Path("tau-against-x.svg"))
    options = parser.parse_args()
    summaries = read_summaries(options.data)
    clusters = np.array([summary.cluster for summary in summaries])
    runs = draw_runs(clusters)
    found = {}
    with ProcessPoolExecutor() as pool:
        for reading in (*READINGS.values(), Reading(merged=2), Reading(merged=3)):
            each = pool.map(measure, summaries, [reading] * len(summaries))
            found[reading] = Measures(*map(np.array, zip(*each, strict=True)))
    print_entropy(found[Reading()], runs)
    print_merged({size: found[Reading(merged=size)] for size in PAPER_TAU}, runs)
    print_readings(found, clusters < DEVELOPMENT_CLUSTERS)
    plot_curve(found[Reading()].tau[runs].mean(axis=(0, 1)), options.plot)


if __name__ == "__main__":
    main()
