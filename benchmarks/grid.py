"""The entity grid in its own domain, the ranker against SVMrank, and the cost of tables and search.

python -m benchmarks.grid --data DIR
"""

import tarfile
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import segue
from benchmarks.common import arguments, corpus, print_table, with_parses
from segue.evaluation.shuffles import Protocol, measure, summarise
from segue.learning import svmrank
from segue.learning.ranker import fit_ranker, objective
from segue.reading.paths import read_records
from segue.reading.record import Record

CORPORA = ("earthquakes", "earthquakes-clean", "accidents", "accidents-clean")
SVMRANK_COST, SVMRANK_OBJECTIVE = 1000, 174_931.6


def discrimination(models: list[segue.Model], records: list[Record]) -> list[str]:
    reports = map(summarise, measure(models, records, Protocol(tasks=("discrimination",))))
    return [
        f"{100 * r['discrimination']:.1f} ± {50 * np.ptp(r['intervals']['discrimination']):.1f}"
        for r in reports
    ]


def in_domain_rows(data: Path) -> Iterator[list[object]]:
    untrained = [segue.load(name) for name in ("grid", "overlap", "graph", "lsa")]
    for name in CORPORA:
        train, test = (with_parses(corpus(data, f"{name}.{split}")) for split in ("train", "test"))
        trained = segue.train(train, model="grid")
        chosen = "{ranks}, {metric}, {cost:g}".format(**trained.state.settings["training"])
        yield [name, chosen, *discrimination([trained, *untrained], test)]


def authors_grid_rows(data: Path) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        with tarfile.open(data / "grids" / "barzilay-lapata-grids.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        for name in ("apws", "ntsb"):
            read = [
                list(read_records([Path(folder, "grids", split, name)], join_grids=True))
                for split in ("train", "test")
            ]
            train, test = (
                [r for r in records if isinstance(r, Record) and r.permutations] for records in read
            )
            empty = sum("empty" in getattr(r, "error", "") for records in read for r in records)
            trained = segue.train(train, model="grid", permutations="given")
            yield [
                name,
                empty,
                sum(len(r.permutations) for r in test),
                *discrimination([trained], test),
            ]


def svmrank_rows(data: Path) -> Iterator[list[object]]:
    queries = svmrank.read_data(data / "svmrank" / "accidents.dat.gz")
    reached = objective(queries, fit_ranker(queries, SVMRANK_COST), SVMRANK_COST)
    yield ["objective", f"{reached:,.1f} ({reached / SVMRANK_OBJECTIVE - 1:+.3%} on SVMrank's)"]
    ours = svmrank.predict(queries, svmrank.read_model(data / "svmrank" / "accidents.model"))
    theirs = svmrank.read_predictions(data / "svmrank" / "accidents.predictions")
    yield [
        "largest difference from SVMrank's predictions, with its model",
        f"{np.abs(ours - theirs).max():.0e}",
    ]


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def cost_rows(data: Path) -> Iterator[list[object]]:
    grid, records = segue.load("grid"), corpus(data, "earthquakes-clean.train")
    record = next(record for record in records if len(record.sentences) == 12)
    documents = grid.annotate([record])
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(12), (10_000, 1)), axis=1)
    scoring = seconds(lambda: grid.scorer.assess(documents, [record])[0].totals(orders), 9)
    parsing = seconds(lambda: grid.annotate([record]), 9)
    yield ["scoring 10,000 orders of 12 sentences, in parses of them", f"{scoring / parsing:.2f}"]
    sentences = [sentence for record in records for sentence in record.sentences]
    for model in (grid, segue.load("light")):
        model.order(sentences[:3])
        for n in (100, 500):
            taken = seconds(lambda model=model, n=n: model.order(sentences[:n]), 1)
            yield [
                f"ordering {n} sentences with `{model.name}`, parsing included",
                f"{taken:.1f} s",
            ]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    header = (
        "corpus",
        "ranks, metric, cost",
        "trained grid",
        "bundled grid",
        "overlap",
        "graph",
        "LSA",
    )
    print_table(header, in_domain_rows(data))
    print_table(
        ("authors' grids", "empty files", "test pairs", "discrimination"), authors_grid_rows(data)
    )
    print_table(("ranker", "measured"), svmrank_rows(data))
    print_table(("cost", "measured"), cost_rows(data))


if __name__ == "__main__":
    main()
