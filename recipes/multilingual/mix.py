"""Fit the multilingual model's weights on top of a checkpoint, calibrate it, and bundle it.

python -m recipes.multilingual.mix --data DIR --checkpoint build/multilingual.pt
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from recipes.bundling import with_weights, write_bundled
from recipes.cache import disk_cache
from recipes.light.mix import AS_FINE_TUNED, PASSAGE_SIZES
from recipes.multilingual.states import LAYERS
from recipes.multilingual.texts import read_world, sample
from recipes.prose import Text
from segue.core.document import Document
from segue.core.results import UNEVEN_FROM
from segue.languages.world import MEASURED
from segue.models.calibration import Calibration
from segue.models.storage import ModelState
from segue.models.weighted import ranking
from segue.models.weighted.order_fitting import fit_order_weights
from segue.models.weighted.scales import fit_scales
from segue.models.weighted.scorer import WeightedScorer
from segue.models.weighted.weights import TEXT, Weights
from segue.pretrained.rows import MULTILINGUAL
from segue.signals.group import Evidence

GROUPS = {
    "pairs": {"row": MULTILINGUAL.pin, "layers": LAYERS},
    "mentions": {},
    "repetition": {},
    "paragraphs": {},
}
START = replace(AS_FINE_TUNED, groups=list(GROUPS))
PASSAGES, CALIBRATION_SENTENCES = 28, 380
"""In each language."""
DISJOINTED_SHARE, _WINDOW = 0.025, 8


def untrained(checkpoint: Path) -> WeightedScorer:
    saved = torch.load(checkpoint, weights_only=True)
    tensors = saved["network"] | {"rarity": saved["rarity"]}
    arrays = {name: tensor.numpy().astype(np.float16) for name, tensor in tensors.items()}
    settings = {"groups": GROUPS, "weights": {TEXT: START.stored()}}
    return WeightedScorer(ModelState("weighted", "mul", settings, arrays), "multilingual")


def reserved(data: Path, code: str) -> list[Text]:
    return [t for t in read_world(data, "train", code) if t.reserved and len(t.sentences) >= 4]


def draw_passages(model: WeightedScorer, texts: list[Text]) -> list[ranking.Passage]:
    """Of mixed lengths, some from openings and some without paragraphs."""
    rng, passages = np.random.default_rng(0), []
    for index in rng.permutation(len(texts))[:PASSAGES]:
        text = texts[index]
        size = min(len(text.sentences), rng.choice(PASSAGE_SIZES))
        from_opening = text.opens and rng.random() < 0.5
        start = 0 if from_opening else rng.integers(len(text.sentences) - size + 1)
        document = Document(text.sentences[start : start + size])
        document = document if rng.random() < 0.6 else document.reordered(range(size))
        [encoded] = model.groups.encode([document])
        passages.append(ranking.Passage(document, encoded, text.opens and not start, False, index))
    return passages


def cautious(weights: Weights, held_out: list[Evidence]) -> Calibration:
    """A scale flat enough that it seldom calls sound prose disjointed, in any genre."""
    totals = []
    for own in held_out:
        if count := len(own.document) // _WINDOW:
            plain = Evidence(
                own.groups,
                own.document.reordered(range(len(own.document))),
                own.record,
                own.encoded,
            )
            totals += weights.totals(plain, np.arange(count * _WINDOW).reshape(count, -1)).tolist()
    scale = weights.calibration
    while np.mean(scale.scores(np.array(totals), _WINDOW) < UNEVEN_FROM) > DISJOINTED_SHARE:
        scale = replace(scale, gap=1.02 * scale.gap)
    return scale


def mix(model: WeightedScorer, data: Path) -> ModelState:
    evidences, damaged = [], []
    for code in MEASURED:  # one at a time, since an intruder is in its text's language
        passages = draw_passages(model, reserved(data, code))
        evidences += [passage.evidence(model.groups) for passage in passages]
        damaged += ranking.damage(model, model.groups, START.groups, passages, seed=0)
    # Neighbours in this list are ranked against each other, which ties the languages to one scale.
    damaged = [damaged[index] for index in np.random.default_rng(0).permutation(len(damaged))]
    fitted = ranking.fit_weights(ranking.ranked_queries(damaged), damaged[0].signals)
    signals = ranking.with_floors(fitted, evidences[0].signals(START.groups))
    del signals["closes"]  # the prose has no sure endings to learn from
    order = fit_order_weights(list(map(START.order_signals, evidences)), START.order)

    texts = [t for c in MEASURED for t in sample(read_world(data, "dev", c), CALIBRATION_SENTENCES)]
    held_out = model.groups.evidence([Document(text.sentences) for text in texts])
    weights = fit_scales(held_out, Weights(START.groups, signals, order=order))
    weights = replace(weights, calibration=cautious(weights, held_out))
    card = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    return replace(with_weights(model.state, text=weights), card=card)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    arguments = parser.parse_args()
    with disk_cache():
        write_bundled(mix(untrained(arguments.checkpoint), arguments.data), "multilingual")
