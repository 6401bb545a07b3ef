"""Kendall's tau of each method on DUC 2004's summaries, shuffled, given their source documents.

python -m benchmarks.source_ordering --data DIR [--part shipped|trained]
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

import segue
from benchmarks.common import arguments, print_table, with_parses
from benchmarks.duc2004 import DEVELOPMENT_CLUSTERS, Summary, read_summaries
from recipes.cache import disk_cache
from segue.core.arrays import Floats
from segue.evaluation.statistics import pooled
from segue.model import build
from segue.models.options import TrainOptions
from segue.ordering.options import OrderOptions
from segue.ordering.sources.fitting import gather_examples
from segue.training import with_source_weights

FOLDS = 5
Results = Iterator[tuple[str, Floats]]


def taus(model: segue.Model, summaries: Sequence[Summary], method: str = "auto") -> Floats:
    found = model.order_records([summary.shuffled for summary in summaries], OrderOptions(method))
    return np.array([s.tau(result.order) for s, result in zip(summaries, found, strict=True)])


def shipped(model: segue.Model, summaries: list[Summary]) -> Results:
    for method in ("historical", "majority", "probabilistic", "chronological", "model", "auto"):
        yield f"`{method}`", taus(model, summaries, method)
    yield "`auto`, with the dates removed", taus(model, list(map(undated, summaries)))
    yield "`auto --model grid`", taus(segue.load("grid"), summaries)


def undated(summary: Summary) -> Summary:
    documents = tuple(replace(document, date=None) for document in summary.shuffled.documents)
    return summary._replace(shuffled=replace(summary.shuffled, documents=documents))


def trained(base: segue.Model, summaries: list[Summary]) -> Results:
    """The two steps of `segue.train`, with the sources read once for all the folds."""
    written = with_parses([summary.written for summary in summaries])
    examples = gather_examples(base.scorer, written)
    assert len(examples) == len(summaries)
    fold_of = np.array([summary.cluster % FOLDS for summary in summaries])
    for name, adapts in (("the source weights alone", False), ("as `segue train` does", True)):
        found = np.zeros(len(summaries))
        for fold in range(FOLDS):
            seen, held_out = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
            state = (
                base.scorer.fit([written[i] for i in seen], TrainOptions())
                if adapts
                else base.state
            )
            state = with_source_weights(state, base.scorer, [examples[i] for i in seen])
            model = build(state, name, None)
            found[held_out] = taus(model, [summaries[i] for i in held_out])
        yield f"`auto`, five folds: {name}", found


def main() -> None:
    parts = {"shipped": shipped, "trained": trained}
    parser = arguments(__doc__)
    parser.add_argument("--part", choices=parts, help="only this half of the table")
    options = parser.parse_args()
    summaries = read_summaries(options.data)
    parsed = with_parses([summary.shuffled for summary in summaries])
    summaries = [s._replace(shuffled=r) for s, r in zip(summaries, parsed, strict=True)]
    model = segue.load("light")
    clusters = np.array([summary.cluster for summary in summaries])

    def row(name: str, found: Floats) -> list[str]:
        by_cluster = np.column_stack([np.bincount(clusters, found), np.bincount(clusters)])
        development, test = map(pooled, np.split(by_cluster, [DEVELOPMENT_CLUSTERS]))
        interval = f"{test.low:.2f} to {test.high:.2f}"
        return [name, f"{development.value:.3f}", f"{test.value:.3f}", interval]

    chosen = [parts[options.part]] if options.part else parts.values()
    rows = (row(*result) for part in chosen for result in part(model, summaries))
    print_table(["method", "development", "test", "95% interval"], rows)


if __name__ == "__main__":
    with disk_cache():  # the folds meet the same sentences many times
        main()
