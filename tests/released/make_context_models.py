"""Saves the kinds that the second release, 268a763, added. It runs on that release:

PYTHONPATH=RELEASE/src:. python -m tests.released.make_context_models

They build on the thinned encoder of `summary-1`.
"""

import json
from dataclasses import replace

import numpy as np

import segue
from segue.model import build
from tests.released.scoring import RATED, RECORDS, SAVED, TEXTS


def thinned(name):
    state, small = segue.load(name).state, segue.load(SAVED / "summary-1").state
    probes = {key: array for key, array in state.arrays.items() if key.startswith("probes.")}
    weights = probes["probes.weights"]
    probes["probes.weights"] = np.where(abs(weights) >= np.quantile(abs(weights), 0.9), weights, 0)
    return build(replace(state, arrays=small.arrays | probes, files=small.files), name)


if __name__ == "__main__":
    adapted = segue.train(TEXTS[:4], model=thinned("default"))
    models = {
        "context-1": segue.train(RATED, model=adapted, cost=1),
        "context-summary-1": segue.train(RATED, model=thinned("summary"), cost=1),
    }
    scores = json.loads((SAVED / "scores.json").read_text())
    for name, model in models.items():
        model.save(SAVED / name)
        scores[name] = [result.score for result in segue.load(SAVED / name).score_many(RECORDS)]
    (SAVED / "scores.json").write_text(json.dumps(scores, indent=2) + "\n")
