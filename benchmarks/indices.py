"""`segue indices` against TAACO's published values, and its time against the parse alone.

python -m benchmarks.indices --data FOLDER
"""

import time
from collections import Counter

import numpy as np
from scipy.stats import spearmanr

from benchmarks.common import arguments, print_table
from segue.annotation.annotator import Annotator, segment
from segue.batch.isolation import good_records, in_batches
from segue.cohesion.rows import index_records
from segue.languages import ENGLISH
from segue.reading.paths import read_records

FAMILIES = {
    "type-token": ("_ttr", "_mattr", "lexical_density"),
    "adjacent overlap": ("adjacent_overlap",),
    "givenness": ("pronoun_", "repeated_"),
    "LSA": ("lsa_",),
    "connectives": ("",),
}
"""A column belongs to the first family of which its name holds a part."""


def timed_rows(records):
    """The two take turns to go first, so that neither gains from spaCy's warm caches."""

    def parse(batch):
        Annotator(ENGLISH).annotate([segment(record, ENGLISH) for record in batch])

    index_records(records[:1])
    rows, seconds = [], Counter()
    turns = [("parse", parse), ("indices", lambda batch: rows.extend(index_records(batch)))]
    for batch in in_batches(records, growing=True):
        turns.reverse()
        for name, work in turns:
            start = time.process_time()
            work(batch)
            seconds[name] += time.process_time() - start
    return rows, seconds


def correlations(records, rows):
    """For each family and column, over the texts that are long enough to have a value."""
    families = {family: {} for family in FAMILIES}
    published = [record.fields["indices"] for record in records]
    for column in filter(rows[0].__contains__, published[0]):
        pairs = [(a[column], b[column]) for a, b in zip(rows, published, strict=True)]
        family = next(f for f, parts in FAMILIES.items() if any(p in column for p in parts))
        families[family][column] = spearmanr([p for p in pairs if p[0] is not None]).statistic
    return families


def main() -> None:
    data = arguments(__doc__).parse_args().data
    records = list(good_records(read_records([data / "indices" / "taaco.jsonl.gz"])))
    rows, seconds = timed_rows(records)
    families = correlations(records, rows)
    values = {family: np.array(list(own.values())) for family, own in families.items()}
    print_table(
        ["family", "columns", "at 0.9 or more", "at 0.97 or more", "median", "lowest"],
        (
            (name, len(v), sum(v >= 0.9), sum(v >= 0.97), f"{np.median(v):.2f}", f"{v.min():.2f}")
            for name, v in values.items()
        ),
    )
    print_table(
        ["column under 0.9", "Spearman"],
        ((c, f"{r:.3f}") for own in families.values() for c, r in own.items() if r < 0.9),
    )
    print(
        f"\nCPU seconds: {seconds['indices']:.1f}, and {seconds['parse']:.1f} for the parse alone"
    )
    print(f"ratio: {seconds['indices'] / seconds['parse']:.2f}")


if __name__ == "__main__":
    main()
