"""Regenerate Tables 2 to 5 and Figure 1 of Feng & Hirst 2012, and Barzilay & Lapata's tables.

python -m benchmarks.feng_hirst --data DIR

Each finished experiment is kept in the --work folder, so a run that was stopped goes on from there.
"""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import segue
from benchmarks.common import arguments, corpus, print_table
from benchmarks.feng_hirst import ordering, ordering_tables, published, summaries
from benchmarks.feng_hirst.published import CORPORA
from segue.annotation.entity_grid import GridOptions
from segue.atomic import replacing
from segue.reading.record import Record

CONFIGURATIONS = ["".join(signs) for signs in product("+-", repeat=3)]


def parsed(records: Sequence[Record]) -> list[Record]:
    """Without the parse cache, so that the run's time is the whole cost."""
    documents = segue.load("grid").annotate(records)
    return [replace(r, document=d) for r, d in zip(records, documents, strict=True)]


@cache
def texts(data: Path, name: str, split: str) -> list[Record]:
    return parsed(corpus(data, f"{name}.{split}"))


@cache
def duc(data: Path, name: str) -> summaries.Split:
    split = summaries.Split.read(data, name)
    return replace(split, records=parsed(split.records))


def grid_settings(signs: str) -> dict:
    coreference, syntax, salience = (sign == "+" for sign in signs)
    return {
        "coreference": "oracle" if coreference else "none",
        "syntax": syntax,
        "salience": 2 if salience else 0,
    }


def ranks(data: Path, name: str, coreference: str, trained_on: str, seed: int) -> dict:
    train, test = texts(data, name, "train"), texts(data, name, "test")
    return ordering.multiple_ranks(train, test, coreference, trained_on, seed)


def configuration(data: Path, signs: str, suffix: str, seed: int) -> list[list[float]]:
    """Rows are the training corpus, and columns the test corpus."""
    options = GridOptions(**grid_settings(signs))
    tests = [texts(data, name + suffix, "test") for name in CORPORA]
    return [
        ordering.standard_model(texts(data, name + suffix, "train"), tests, options, seed)
        for name in CORPORA
    ]


def summary_configuration(data: Path, signs: str) -> float:
    test = duc(data, "test")
    scores = summaries.scores(
        duc(data, "train"), test.records, "supervised", **grid_settings(signs)
    )
    return float(100 * summaries.wins(scores, test.panel().pairs["preferences"]).mean())


def rating(data: Path, entities: str, learning: str) -> dict:
    return summaries.table_5_row(duc(data, "train"), duc(data, "test"), entities, learning)


def kept(work: Path, data: Path, experiment: Callable, *key: object) -> object:
    path = work / f"{'_'.join(map(str, [experiment.__name__, *key]))}.json"
    if not path.exists():
        result = experiment(data, *key)
        with replacing(path) as partial:
            partial.write_text(json.dumps(result))
    return json.loads(path.read_text())


def print_configurations(ordered: dict, rated: dict) -> None:
    print("\nBarzilay & Lapata's configurations: ours (theirs)")
    rows = []
    for signs in CONFIGURATIONS:
        ours = [*np.mean(ordered[signs], axis=0).diagonal(), rated[signs]]
        papers = [f" ({value})" for value in published.CONFIGURATIONS.get(signs, ())] or [""] * 3
        cells = [f"{own:.1f}{paper}" for own, paper in zip(ours, papers, strict=True)]
        rows.append([f"`{' '.join(signs)}`", *cells])
    names = [name.title() for name in CORPORA]
    print_table(["coreference, syntax, salience", *names, "DUC 2003"], rows)
    print("\nThe full model across domains")
    across = np.mean(ordered["+++"], axis=0).round(1)
    rows = [[name, *row] for name, row in zip(names, across, strict=True)]
    print_table(["trained on", *(f"tested on {name}" for name in names)], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--work", type=Path, default=Path("build/feng-hirst"))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--clean", action="store_true", help="without slugs and fixed notices")
    parser.add_argument("--plot", type=Path, help="Figure 1's file; in --work unless given")
    given = parser.parse_args()
    seeds, suffix = range(given.seeds), "-clean" * given.clean
    groups = list(product(CORPORA, published.TABLE_OF, ordering.PERMUTATION_SETS))
    experiments = [
        *((rating, *key) for key in summaries.ROWS),
        *((summary_configuration, signs) for signs in CONFIGURATIONS),
    ]
    for seed in seeds:
        experiments += [(ranks, name + suffix, *rest, seed) for name, *rest in groups]
        experiments += [(configuration, signs, suffix, seed) for signs in CONFIGURATIONS]
    with ProcessPoolExecutor(given.jobs, initializer=threadpool_limits, initargs=(1,)) as pool:
        running = [pool.submit(kept, given.work, given.data, *own) for own in experiments]
        done = {own: future.result() for own, future in zip(experiments, running, strict=True)}

    results = {
        (name, *rest): [done[ranks, name + suffix, *rest, seed] for seed in seeds]
        for name, *rest in groups
    }
    ordering_tables.print_tables(results)
    summaries.print_table_5(
        {key: done[rating, *key] for key in summaries.ROWS},
        summaries.Split.read(given.data, "test"),
    )
    print_configurations(
        {s: [done[configuration, s, suffix, seed] for seed in seeds] for s in CONFIGURATIONS},
        {signs: done[summary_configuration, signs] for signs in CONFIGURATIONS},
    )
    ordering_tables.draw_figure(results, given.plot or given.work / f"figure-1{suffix}.svg")


if __name__ == "__main__":
    main()
