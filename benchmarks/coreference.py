"""The resolver on GUM's test split, its speed, and what each condition gives the grid.

python -m benchmarks.coreference --data DIR [--only gum|speed|grid]
"""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

from threadpoolctl import threadpool_limits

import segue
from benchmarks.common import arguments, corpus, print_table, with_parses
from recipes.coreference.gum import read_gum, reparsed
from recipes.coreference.scoring import METRICS, conll_scores, resolver_labels
from segue.annotation.annotator import Annotator, segment
from segue.annotation.coreference.chains import with_chains
from segue.annotation.coreference.resolver import bundled_resolver
from segue.annotation.entity_grid import COREFERENCE
from segue.evaluation.shuffles import Protocol, evaluate_models
from segue.languages import ENGLISH
from segue.reading.record import Record

CORPORA = ("earthquakes", "earthquakes-clean", "accidents", "accidents-clean")


def gum(data: Path) -> None:
    gold, resolver = read_gum(data, "test"), bundled_resolver(ENGLISH)
    rows = []
    for parse, documents in (
        ("spaCy", reparsed(gold)),
        ("gold", Annotator(ENGLISH).annotate(gold)),
    ):
        mentions = [[m for s in document.sentences for m in s.mentions] for document in documents]
        systems = {
            "head strings": [[m.entity for m in own] for own in mentions],
            "head strings, no modifiers": [
                [None if m.is_modifier else m.entity for m in own] for own in mentions
            ],
            "resolver": [resolver_labels(resolver, document) for document in documents],
        }
        for name, labels in systems.items():
            by_span = conll_scores(gold, documents, labels, exact=True)["CoNLL"]
            figures = [*conll_scores(gold, documents, labels).values(), by_span]
            rows.append([name, parse, *(f"{figure:.1f}" for figure in figures)])
    print_table(["system", "parse", *METRICS, "CoNLL F1", "with exact spans"], rows)


def speed(data: Path) -> None:
    annotator, resolver = Annotator(ENGLISH), bundled_resolver(ENGLISH)

    def row(name: str, records: list[Record]) -> list[str]:
        unparsed = [segment(record, ENGLISH) for record in records]
        documents = annotator.annotate(unparsed)
        texts = [text for document in unparsed for text in document.texts]
        parsing = _least_seconds(lambda: annotator.parser.parse(texts))
        resolving = _least_seconds(lambda: [with_chains(d, resolver) for d in documents])
        return [name, f"{parsing:.2f}", f"{resolving:.2f}", f"{resolving / parsing:.2f}"]

    long_texts = [Record(sentences=tuple(d.texts)) for d in read_gum(data, "test")]
    rows = [row("GUM, test", long_texts), row("Accidents, test", corpus(data, "accidents.test"))]
    print_table(["texts", "parsing (s)", "resolving (s)", "ratio"], rows)


def _least_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(2):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def discrimination(data: Path, coreference: str, name: str) -> str:
    """As `segue train --model grid` and `segue evaluate` give it, with no other option."""
    train, test = (with_parses(corpus(data, f"{name}.{split}")) for split in ("train", "test"))
    model = segue.train(train, model="grid", coreference=coreference)
    report = evaluate_models(model, None, test, Protocol(tasks=["discrimination"]))
    low, high = report["intervals"]["discrimination"]
    return f"{100 * report['discrimination']:.1f} ({100 * low:.0f} to {100 * high:.0f})"


def grid(data: Path) -> None:
    with ProcessPoolExecutor(2, initializer=threadpool_limits, initargs=(1,)) as pool:
        cells = {k: pool.submit(discrimination, data, *k) for k in product(COREFERENCE, CORPORA)}
        rows = ([own, *(cells[own, name].result() for name in CORPORA)] for own in COREFERENCE)
        print_table(["coreference", *CORPORA], rows)


def main() -> None:
    parts = {part.__name__: part for part in (gum, speed, grid)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts)
    given = parser.parse_args()
    for name in [given.only] if given.only else parts:
        parts[name](given.data)


if __name__ == "__main__":
    main()
