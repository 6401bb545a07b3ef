"""Agreement with people's ratings, and with pairs of a better and a worse text."""

import numpy as np

from benchmarks.default.run import Rows, Run, mean, scores
from recipes.default import summary
from recipes.default.rated import read_rated, rows_of, sampled

RATED = {
    # name: (how many groups are sampled, whether texts are compared only within a group)
    "cohesentia": (223, False),
    "openmeva-roc": (110, False),
    "summeval": (50, True),
    "protagolabs": (50, True),
    "summeval-op": (8, True),
    "hanna": (10, True),
    "herbold": (12, False),
    "ellipse": (40, False),
}
PAIRS = {
    "lmvlm": 80,
    "insted": 100,
    "storycloze": 250,
    "discosense": 100,
    "insted-probes": 50,
    "iterater": 20,
}


def ratings(run: Run) -> Rows:
    for name, (groups, within) in RATED.items():
        if name not in (run.sets or RATED):
            continue
        rated = read_rated(run.data, name, run.size(groups))
        lengths = np.array([len((record.text or "").split()) for record in rated.records], float)
        signals = [*(scores(model, rated.records) for model in run.models), lengths]
        title = f"{name}, within group" if within else name
        yield [title, len(lengths), *(f"{rated.spearman(own, within):.2f}" for own in signals)]


def summaries(run: Run) -> Rows:
    rated = read_rated(run.data, "summeval")
    for title, key in (("text alone", "text"), ("with the source", "source")):
        predicted = summary.fit_weights(rated, key)[1]
        yield [title, len(rated.records), f"{rated.spearman(predicted, True):.2f}"]


def pairs(run: Run) -> Rows:
    """A tie, or a text with no score, is no win."""
    for name, count in PAIRS.items():
        rows = sampled(rows_of(run.data / "pairs" / f"{name}.jsonl.gz"), run.size(count))
        texts = [row[side] for row in rows for side in ("better", "worse")]
        lengths = np.array([len(text.split()) for text in texts])
        signals = [*(scores(model, texts) for model in run.models), lengths]
        yield [name, len(rows), *(mean(own[::2] > own[1::2]) for own in signals)]
