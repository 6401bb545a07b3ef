"""Replies with their prompts: agreement with people, and answers after the wrong prompt."""

from dataclasses import replace

import numpy as np

from benchmarks.default.run import Rows, Run, mean, scores
from recipes.default.rated import read_rated, rows_of, sampled
from segue.core.results import COHERENT_FROM
from segue.reading.record import as_record

RATED = ("usr-topical", "fed", "grade")


def ratings(run: Run) -> Rows:
    for name in RATED:
        rated = read_rated(run.data, name)
        lengths = np.array([len((record.text or "").split()) for record in rated.records], float)
        signals = [*(scores(model, rated.records) for model in run.models), lengths]
        yield [name, len(lengths), *(f"{rated.spearman(own):.2f}" for own in signals)]


def prompts(run: Run) -> Rows:
    """Some answers, each also after the nearest other instruction in the sample."""
    own = list(
        map(as_record, sampled(rows_of(run.data / "chat" / "answers.jsonl.gz"), run.size(100)))
    )
    other = [
        next(
            replace(record, prompt=o.prompt)
            for o in (own + own[:at])[::-1]
            if o.prompt != record.prompt
        )
        for at, record in enumerate(own)
    ]
    model = run.models[0]
    both = np.array([scores(model, pair) for pair in zip(own, other, strict=True)])
    yield ["scores higher after its own prompt", len(own), mean(both[:, 0] > both[:, 1])]
    for title, records, scored in zip(("its own", "another"), (own, other), both.T, strict=True):
        yield [f"is coherent after {title}", len(own), mean(scored >= COHERENT_FROM)]
        found = [bool(model.findings(record, ["off-prompt"])) for record in records]
        yield [f"gets `off-prompt` after {title}", len(own), mean(found)]
