"""The light model's figures: shuffles and ordering, agreement with people, and its behaviour.

python -m benchmarks.light --data DIR [--parts shipped trained people behaviour] [--split dev]

With `--split dev`, development data stands in for every test set.
"""

import gzip
import json
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import segue
from benchmarks.behaviour import behaviour_rows
from benchmarks.common import arguments, corpus, print_table, prose_windows, with_parses
from recipes.cache import disk_cache
from recipes.default.rated import read_rated
from segue.evaluation.shuffles import Protocol, measure, summarise
from segue.reading.record import Record

PARTS = ("shipped", "trained", "people", "behaviour")
PROTOCOL = Protocol(tasks=("discrimination", "adjacent", "ordering"), permutations="uniform")
HEADER = ("test set", "texts", "discrimination", "adjacent", "tau")
ROC_TEST_LINES, DUC_DEV_CLUSTERS = 2000, 10


def figures(model: segue.Model, name: str, sets: Sequence[list[Record]]) -> list[object]:
    """Of several sets, the mean over them; of one, with a 95% interval."""
    reports = [summarise(measure([model], with_parses(s), PROTOCOL)[0]) for s in sets if s]
    cells = []
    for key, scale, digits in (("discrimination", 100, 1), ("adjacent", 100, 1), ("tau", 1, 3)):
        errors = np.array([np.ptp(report["intervals"][key]) / 2 for report in reports])
        value, error = np.mean([r[key] for r in reports]), np.linalg.norm(errors) / len(reports)
        cells.append(f"{scale * value:.{digits}f} ± {scale * error:.{digits}f}")
    return [name, sum(report["documents"] for report in reports), *cells]


def shipped_rows(model: segue.Model, data: Path, split: str) -> Iterator[list[object]]:
    is_test = split == "test"
    yield figures(model, "prose, windows of 8", list(prose_windows(data, split).values()))
    yield figures(model, "prose, first 8", list(prose_windows(data, split, openings=True).values()))
    for name in ("earthquakes-clean", "earthquakes", "accidents-clean", "accidents"):
        yield figures(model, name, [corpus(data, f"{name}.{'test' if is_test else 'train'}")])
    yield figures(model, "NIPS abstracts", [corpus(data, f"nips.{split}")])
    stories = corpus(data, "rocstories.dev")
    yield figures(model, "ROCStories", [stories[-ROC_TEST_LINES:] if is_test else stories[:500]])
    clusters = (data / "multidoc" / "duc2004.jsonl").read_text(encoding="utf-8").splitlines()
    summaries = [
        Record(sentences=tuple(summary["sentences"]))
        for line in (clusters if is_test else clusters[:DUC_DEV_CLUSTERS])
        for summary in json.loads(line)["summaries"]
    ]
    yield figures(model, "DUC 2004 summaries", [summaries])


def trained_rows(model: segue.Model, data: Path, split: str) -> Iterator[list[object]]:
    for name in ("earthquakes", "earthquakes-clean", "accidents", "accidents-clean", "nips"):
        train = corpus(data, f"{name}.train")
        if split == "test" or name == "nips":
            test = corpus(data, f"{name}.{split}")
        else:
            train, test = train[:70], train[70:]
        trained = segue.train(train if name == "nips" else with_parses(train), model=model)
        yield figures(trained, f"{name}, trained", [test])


def people_rows(model: segue.Model, data: Path, essays: int) -> Iterator[list[object]]:
    rated = read_rated(data, "summeval")
    scores = np.array([r.score for r in model.score_many(rated.records)], dtype=float)
    yield ["SummEval, within article", f"{rated.spearman(scores, True):.3f}"]

    with gzip.open(data / "essays" / "ellipse.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines][:essays]
    results = list(model.score_many(with_parses([Record(text=row["text"]) for row in rows])))
    values = np.array([result.score for result in results], dtype=float)
    for name, signal in (
        ("light", np.where(np.isnan(values), np.nanmedian(values), values)),
        ("length in words", [len(row["text"].split()) for row in rows]),
    ):
        correlation = spearmanr(signal, [row["cohesion"] for row in rows]).statistic
        yield [f"ELLIPSE, {len(rows)} essays: {name}", f"{correlation:.3f}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--model", default="light")
    parser.add_argument("--essays", type=int, help="score only the first so many of ELLIPSE")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore", segue.SegueWarning)
    model = segue.load(chosen.model)
    if "shipped" in chosen.parts:
        print_table(HEADER, shipped_rows(model, chosen.data, chosen.split))
    if "trained" in chosen.parts:
        print_table(HEADER, trained_rows(model, chosen.data, chosen.split))
    if "people" in chosen.parts and chosen.split == "test":
        print_table(("ratings", "Spearman"), people_rows(model, chosen.data, chosen.essays))
    if "behaviour" in chosen.parts:
        print_table(("check", "measured"), behaviour_rows(model, chosen.data, chosen.split))


if __name__ == "__main__":
    with disk_cache():  # the parts meet the same sentences many times
        main()
