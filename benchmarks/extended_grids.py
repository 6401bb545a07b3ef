"""Each extension of the grid, under standard and multiple ranks, beside the published figures.

python -m benchmarks.extended_grids --data DIR [CORPUS...]
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import segue
from benchmarks.common import arguments, corpus, print_table
from benchmarks.german import commentaries
from benchmarks.grid import CORPORA
from recipes.cache import parsed
from recipes.german import excerpts
from segue.annotation.entity_grid import GridOptions
from segue.core.document import Document
from segue.evaluation.shuffles import Protocol, measure, significance, summarise
from segue.evaluation.tasks import Counts
from segue.model import build
from segue.models.grid import GridScorer
from segue.models.options import TrainOptions
from segue.models.storage import ModelState
from segue.reading.record import Record
from segue.signals.grid.extensions.fields import Fields
from segue.signals.representation import Representation

GERMAN = "commentaries"
GERMAN_TRAINING_TEXTS = 450
TASKS = ("discrimination", "insertion")
RANKS = ("standard", 6)
"""Six strata, as cross-validation chose on the prose. It chooses the metric and the cost here."""
IN_PAPERS = ("entity-specific", "discourse-roles", "related-entities")
IN_GERMAN = ("fields", "related-entities", "cues", "sentence-vectors")
PUBLISHED = {
    ("earthquakes", "grid"): "83.6",
    ("accidents", "grid"): "89.9",
    ("earthquakes", "+ discourse-roles"): "89.7",
    ("accidents", "+ discourse-roles"): "91.6",
    (GERMAN, "roles, no salience"): "91.7 (TüBa-D/Z)",
    (GERMAN, "fields in place of roles"): "94.9 (TüBa-D/Z)",
    **{(name, "next role alone"): "84.0 / 24.2 (WSJ)" for name in ("earthquakes", "accidents")},
}
HEADER = (
    "published",
    "standard ranks, or those named",
    "p against the grid",
    "multiple ranks",
    "p against standard",
)


class FieldsInstead(GridScorer):
    def represent(self, document: Document, options: GridOptions) -> Representation:
        return Fields(self.language, options).represent(document)


def splits(data: Path, name: str) -> list[list[Record]]:
    if name == GERMAN:
        documents = excerpts(data, "train")
        sample = documents[:: len(documents) // GERMAN_TRAINING_TEXTS]
        return [[Record(document=document) for document in sample], commentaries(data)]
    return [with_entities(corpus(data, f"{name}.{split}")) for split in ("train", "test")]


def with_entities(records: Sequence[Record]) -> list[Record]:
    documents = parsed(records, named_entities=True)
    return [replace(r, document=d) for r, d in zip(records, documents, strict=True)]


def trained(
    records: Sequence[Record], language: str, kind: type[GridScorer] = GridScorer, **options: object
) -> segue.Model:
    untrained = kind(ModelState("grid", language), "grid")
    state = untrained.fit(records, TrainOptions(n_permutations=20, **options))
    return segue.Model(kind(state, "grid"))


def next_role_alone(model: segue.Model) -> segue.Model:
    """Its likelihood is the last feature of `entity-specific`."""
    size = len(model.state.arrays["weights"])
    weights = (np.arange(size) == size - 1).astype(float)
    return build(replace(model.state, arrays=model.state.arrays | {"weights": weights}), "own")


def models(name: str, train: Sequence[Record]) -> Iterator[tuple[str, list[segue.Model]]]:
    """Under each of `RANKS`, or else one model alone."""

    def both(**options: object) -> list[segue.Model]:
        return [trained(train, "de" if name == GERMAN else "en", ranks=r, **options) for r in RANKS]

    yield "grid", both()
    if name == GERMAN:
        yield "roles, no salience", both(salience=0)
        yield "fields in place of roles", both(kind=FieldsInstead)
    for feature in IN_GERMAN if name == GERMAN else (*IN_PAPERS, "cues"):
        extended = both(features=feature)
        yield f"+ {feature}", extended
        if feature == "entity-specific":
            yield "next role alone", [next_role_alone(extended[0])]
    if name != GERMAN:
        for label, features in (("auto, without cues", ("auto", *IN_PAPERS)), ("auto", "auto")):
            model = segue.train(train, model="grid", features=features)
            ranks = model.state.settings["training"]["ranks"]
            yield f"{label}: {', '.join(model.state.settings['features'])}; ranks {ranks}", [model]


def rows(data: Path, name: str) -> list[list[str]]:
    def figures(counts: Sequence[Counts]) -> str:
        report = summarise(counts)
        return " / ".join(f"{100 * report[task]:.1f}" for task in TASKS)

    def p_values(counts: Sequence[Counts], others: Sequence[Counts]) -> str:
        found = significance(counts, others)
        return "" if counts is others else " / ".join(f"{found[task]:.1g}" for task in TASKS)

    train, test = splits(data, name)
    table, grid = [], None
    for label, own in models(name, train):
        first, *rest = measure(own, test, Protocol(tasks=TASKS))
        grid = grid or first
        multiple = [figures(rest[0]), p_values(rest[0], first)] if rest else ["", ""]
        published = PUBLISHED.get((name, label), "")
        table.append([label, published, figures(first), p_values(first, grid), *multiple])
    return table


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("corpora", nargs="*", default=[*CORPORA, GERMAN], help="all by default")
    given = parser.parse_args()
    print("Cells hold discrimination / insertion, and Wilcoxon tests paired by document.")
    with ProcessPoolExecutor(2) as pool:
        tables = pool.map(partial(rows, given.data), given.corpora)
        for name, table in zip(given.corpora, tables, strict=True):
            print_table((name, *HEADER), table)


if __name__ == "__main__":
    main()
