"""Telling a text from its shuffles, and finding its order."""

import numpy as np

import segue
from benchmarks.default.run import Rows, Run, mean, scores
from recipes.default.passages import seeded
from recipes.default.rated import rows_of, sampled
from segue.evaluation.tasks import ordering_counts

ROC_TEST_LINES, TRIALS = 2000, 2


def shuffled(text: list[str], count: int = TRIALS) -> list[list[str]]:
    rng = seeded(text[0])
    drawn = (rng.permutation(text).tolist() for _ in range(10 * count))
    return [other for other in drawn if other != text][:count]


def swapped(text: list[str]) -> list[list[str]]:
    places = seeded(text[0]).permutation(len(text) - 1)[:TRIALS]
    return [[*text[:at], text[at + 1], text[at], *text[at + 2 :]] for at in places]


def shuffles(run: Run) -> Rows:
    sets = {"prose/ test windows": run.prose_windows(), "ROCStories": _stories(run, 150)}
    for name, texts in sets.items():
        for kind, damage in (("shuffled", shuffled), ("neighbours swapped", swapped)):
            cells = []
            for model in run.models:
                each = (scores(model, [text, *damage(text)]) for text in texts)
                cells.append(mean([np.mean(own[0] > own[1:]) for own in each], digits=1))
            yield [f"{name}, {kind}", len(texts), *cells]


def taus(run: Run) -> Rows:
    abstracts = sampled(rows_of(run.data / "ordering" / "nips.test.jsonl"), run.size(30))
    sets = {
        "ROCStories": _stories(run, 80),
        "prose/ test windows": run.prose_windows(run.size(4)),
        "NIPS abstracts": [row["sentences"] for row in abstracts],
    }
    default, light = run.models
    for name, texts in sets.items():
        if name not in (run.sets or sets):
            continue
        ways = (default, 1), (light, 1)
        cells = (mean([_tau(*way, text) for text in texts], 1, 2) for way in ways)
        yield [name, len(texts), *cells]


def _tau(model: segue.Model, effort: float, text: list[str]) -> float:
    return ordering_counts(model.order(sorted(text), effort=effort).sentences, text)["tau"][0]


def _stories(run: Run, count: int) -> list[list[str]]:
    test = rows_of(run.data / "ordering" / "rocstories.dev.jsonl")[-ROC_TEST_LINES:]
    return [row["sentences"] for row in sampled(test, run.size(count))]
