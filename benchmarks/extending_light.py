"""Whether an extended grid's total adds to `light`'s, on the development split of the prose.

python -m benchmarks.extending_light --data DIR
"""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import segue
from benchmarks.common import arguments, print_table, prose_windows
from benchmarks.extended_grids import IN_PAPERS, trained, with_entities
from segue.core.arrays import Floats, Ints
from segue.evaluation.statistics import wilcoxon_p
from segue.learning.multiple_ranks import FOLDS, Example, Setting, discrimination
from segue.learning.permutations import permutations_for, with_original
from segue.reading.record import Record

TRAINING_WINDOWS, DEV_WINDOWS, TIMED_WINDOWS = 60, 50, 40


def totals(model: segue.Model, records: Sequence[Record], orders: Sequence[Ints]) -> list[Floats]:
    """In units of their spread, so that one cost suits every model."""
    found = [a.totals(own) for a, own in zip(model.assess_records(records), orders, strict=True)]
    spread = np.mean([own.std() for own in found])
    return [own / spread for own in found]


def held_out_wins(orders: Sequence[Ints], *columns: Sequence[Floats]) -> Floats:
    """For each text, the share of its shuffles that a cross-validated mix of the columns beats."""
    examples = [Example(o, np.column_stack(own)) for o, *own in zip(orders, *columns, strict=True)]
    wins = np.zeros(len(examples))
    for fold in range(FOLDS):
        weights = Setting().fit([e for index, e in enumerate(examples) if index % FOLDS != fold])
        wins[fold::FOLDS] = np.divide(*discrimination(examples[fold::FOLDS], weights).T)
    return wins


def seconds(model: segue.Model, records: Sequence[Record]) -> float:
    texts = [record.sentences for record in records[:: len(records) // TIMED_WINDOWS]]
    model.score(texts[0])
    start = time.process_time()
    list(model.score_many(texts))
    return time.process_time() - start


def rows(data: Path) -> Iterator[list[object]]:
    train, dev = (
        with_entities([r for own in prose_windows(data, split, count=count).values() for r in own])
        for split, count in (("train", TRAINING_WINDOWS), ("dev", DEV_WINDOWS))
    )
    orders = [with_original(permutations_for(r.document, (), "uniform", 20, 0)) for r in dev]
    light = segue.load("light")
    base, base_seconds = totals(light, dev, orders), seconds(light, dev)
    alone = held_out_wins(orders, base)
    yield ["`light`", f"{100 * alone.mean():.1f}", "", "", "1.00"]
    for feature in ("none", *IN_PAPERS, "cues"):
        model = trained(train, "en", features=feature, ranks="standard")
        own = totals(model, dev, orders)
        gains = held_out_wins(orders, base, own) - alone
        yield [
            "grid" if feature == "none" else f"grid + {feature}",
            f"{100 * held_out_wins(orders, own).mean():.1f}",
            f"{100 * gains.mean():+.2f}",
            f"{wilcoxon_p(gains):.1g}",
            f"{seconds(model, dev) / base_seconds:.2f}",
        ]


def main() -> None:
    header = ("model", "discrimination", "gain when mixed with `light`", "p", "time")
    print_table(header, rows(arguments(__doc__).parse_args().data))


if __name__ == "__main__":
    main()
