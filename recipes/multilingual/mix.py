"""Fit the multilingual model's weights on top of a checkpoint, calibrate it, and bundle it.

python -m recipes.multilingual.mix --data DIR --checkpoint build/multilingual.pt
"""

import argparse
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from recipes.bundling import with_weights, write_bundled
from recipes.cache import disk_cache
from recipes.light.mix import AS_FINE_TUNED, PASSAGE_SIZES
from recipes.multilingual.network import TUNED_LAYERS, Network
from recipes.multilingual.rated import rated
from recipes.multilingual.states import FROZEN_LAYERS
from recipes.multilingual.texts import WORLD, read_world, reserved, sample
from recipes.multilingual.train import OPENING_SHARE
from recipes.prose import Text
from segue.core.document import Document
from segue.core.results import UNEVEN_FROM
from segue.languages.world import MEASURED
from segue.learning.ranker import Query
from segue.models.calibration import Calibration
from segue.models.storage import ModelState
from segue.models.weighted import ranking
from segue.models.weighted.order_fitting import fit_order_weights
from segue.models.weighted.scales import fit_scales, sound_values
from segue.models.weighted.scorer import WeightedScorer
from segue.models.weighted.weights import TEXT, Weights
from segue.pretrained.rows import MULTILINGUAL
from segue.signals.group import Evidence

GROUPS = {
    "pairs": {"row": MULTILINGUAL.pin, "layers": FROZEN_LAYERS + TUNED_LAYERS, "centred": True},
    "mentions": {},
    "repetition": {"phrase": 7},  # one long word or name can be three pieces
    "paragraphs": {},
}
START = replace(AS_FINE_TUNED, groups=list(GROUPS))
PASSAGES, CALIBRATION_SENTENCES = 56, 380
"""In each language."""
DISJOINTED_SHARE, _WINDOW = 0.05, 8
"""Of sound windows, in the worst language. With so few in each, new text has more."""


def untrained(checkpoint: Path) -> WeightedScorer:
    saved = torch.load(checkpoint, weights_only=True)
    (network := Network()).load_state_dict(saved["network"])
    arrays = network.arrays() | {"rarity": saved["rarity"].numpy()}
    settings = {"groups": GROUPS, "weights": {TEXT: START.stored()}}
    return WeightedScorer(ModelState("weighted", "mul", settings, arrays), "multilingual")


def draw_passages(model: WeightedScorer, texts: list[Text]) -> list[ranking.Passage]:
    """Of mixed lengths, some from openings and some without paragraphs."""
    rng, passages = np.random.default_rng(0), []
    lengths = np.array([len(text.sentences) for text in texts])
    for index in rng.choice(len(texts), PASSAGES, p=lengths / lengths.sum()):
        text = texts[index]
        size = min(len(text.sentences), rng.choice(PASSAGE_SIZES))
        from_opening = text.opens and rng.random() < OPENING_SHARE
        start = 0 if from_opening else rng.integers(len(text.sentences) - size + 1)
        document = Document(text.sentences[start : start + size])
        document = document if rng.random() < 0.6 else document.reordered(range(size))
        [encoded] = model.groups.encode([document])
        passages.append(ranking.Passage(document, encoded, text.opens and not start, False, index))
    return passages


def by_rating(model: WeightedScorer, data: Path, code: str, signals: list[str]) -> Query:
    """Damage teaches order. Ratings add that readers mind a change of subject more."""
    documents, ratings = rated(data, code)
    values = (sound_values([own], START.groups) for own in model.groups.evidence(documents))
    vectors = np.array([[own[name].mean() for name in signals] for own in values])
    return Query(vectors, np.round(ratings))


def cautious(weights: Weights, held_out: list[Evidence]) -> Calibration:
    """A scale flat enough that it seldom calls one language's sound prose disjointed."""
    totals = []
    for own in held_out:
        if count := len(own.document) // _WINDOW:
            plain = own.document.reordered(range(len(own.document)))
            windows = np.arange(count * _WINDOW).reshape(count, -1)
            totals += [
                *weights.totals(Evidence(own.groups, plain, own.record, own.encoded), windows)
            ]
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
    queries = [by_rating(model, data, code, list(damaged[0].signals)) for code in WORLD]
    fitted = ranking.fit_weights(ranking.ranked_queries(damaged) + queries, damaged[0].signals)
    signals = ranking.with_floors(fitted, evidences[0].signals(START.groups))
    del signals["closes"]  # the prose has no sure endings to learn from
    signals["stranger"] /= 2  # its floor suits English, and called sound fiction disjointed
    order = fit_order_weights(list(map(START.order_signals, evidences)), START.order)

    texts = (sample(read_world(data, "dev", code), CALIBRATION_SENTENCES) for code in MEASURED)
    held_out = [model.groups.evidence([Document(t.sentences) for t in own]) for own in texts]
    weights = fit_scales(list(chain(*held_out)), Weights(START.groups, signals, order=order))
    for own in held_out:
        weights = replace(weights, calibration=cautious(weights, own))
    card = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    return replace(with_weights(model.state, text=weights), card=card)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    arguments = parser.parse_args()
    with disk_cache():
        write_bundled(mix(untrained(arguments.checkpoint), arguments.data), "multilingual")
