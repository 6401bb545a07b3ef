"""Saves a small model of each kind, with its scores. It runs on the first release, a9d2276:

PYTHONPATH=RELEASE/src:. python -m tests.released.make_models

The bundled weights are first thinned, and the encoder gives way to a mean of word embeddings.
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from segue.models.loading import build

import segue
from tests.released.scoring import RATED, RECORDS, SAVED, TEXTS
from tests.texts import ALL

ENCODER = """
<ir_version: 8, opset_import: ["": 13]>
mean (float[N, 384] words) => (float[768] vector) {
    high = ReduceMax<axes = [0], keepdims = 0>(words)
    mean = ReduceMean<axes = [0], keepdims = 0>(words)
    vector = Concat<axis = 0>(high, mean)
}"""


def thinned(name, scratch):
    stored = segue.load(name).stored
    arrays = dict(stored.arrays)
    if name == "fast":
        arrays |= {key: arrays[key][:300] for key in ("keys", "vectors", "vectors_scales")}
    for key, array in arrays.items():
        if key == "rarity":
            arrays[key] = np.round(array)
        elif array.size > 20_000:
            arrays[key] = np.where(abs(array) >= np.quantile(abs(array), 0.99), array, 0)
        if key in ("cues", "shared", "cues_scales", "shared_scales"):
            arrays[key] = np.zeros_like(array)
    onnx.save(onnx.parser.parse_model(ENCODER), scratch / "encoder.onnx")
    files = {file: scratch / file for file in stored.files}
    return build(replace(stored, arrays=arrays, files=files), name, None)


def models(scratch):
    grid = {"model": "grid", "ranks": "standard", "metric": "tau", "cost": 1}
    yield "default-1", segue.train(TEXTS, model=thinned("default", scratch))
    yield "summary-1", segue.train(RATED, model=thinned("summary", scratch), cost=1)
    yield "fast-1", segue.train(ALL[:2], model=thinned("fast", scratch))
    yield "rated-grid-1", segue.train(RATED, model="grid", cost=1)
    features = "entity-specific,discourse-roles,related-entities,cues"
    yield "extended-grid-1", segue.train(TEXTS, features=features, **grid)
    for kind in ("lsa", "graph", "overlap"):
        yield f"{kind}-1", segue.train(TEXTS, model=kind)


if __name__ == "__main__":
    scores = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, model in models(Path(scratch)):
            model.save(SAVED / name)
            scores[name] = [result.score for result in segue.load(SAVED / name).score_many(RECORDS)]
    (SAVED / "scores.json").write_text(json.dumps(scores, indent=2) + "\n")
