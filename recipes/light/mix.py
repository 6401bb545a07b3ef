"""Fit the light model's weights on top of an exported encoder, calibrate it, and bundle it.

python -m recipes.light.mix --data DIR --encoder build/encoder
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.bundling import with_weights
from recipes.cache import parsed
from recipes.light import DEFINITE_PIECES
from recipes.prose import Text, read_prose, whole_works
from segue.core.document import Document
from segue.core.evidence import RULES_PREFIX
from segue.models.storage import BUNDLED, ModelState, read_bundled, write_model
from segue.models.weighted import ranking
from segue.models.weighted.order_fitting import fit_order_weights
from segue.models.weighted.scales import fit_scales
from segue.models.weighted.scorer import WeightedScorer
from segue.models.weighted.weights import TEXT, Weights
from segue.pretrained.rows import MINILM
from segue.reading.record import Record
from segue.signals.encoder import ENCODER_FILE

GROUPS = {
    "pairs": {"row": MINILM.pin, "definite_pieces": DEFINITE_PIECES},
    "cohesion": {},
    "repetition": {},
    "paragraphs": {},
}
AS_FINE_TUNED = Weights(
    list(GROUPS),
    signals=dict.fromkeys(("first", "follows", "before", "last"), 1.0),
    order=dict.fromkeys(
        ("opens: first", "closes: last", "follows: follows", "before: before"), 1.0
    ),
)
PASSAGES_A_FILE, PASSAGE_SIZES = 110, (3, 4, 5, 6, 8, 8, 8, 10, 12)
CALIBRATION_A_FILE, LONGEST_CALIBRATED = 40, 200
OPENING_SHARE = 0.6
WITH_PARAGRAPHS = 0.6


def untrained(encoder: Path) -> WeightedScorer:
    """It keeps the bundled rules' weights, until `recipes.rules.tables` fits them again."""
    arrays = {k: a for k, a in read_bundled("light").arrays.items() if k.startswith(RULES_PREFIX)}
    with np.load(encoder / "heads.npz") as heads:
        arrays |= dict(heads)
    settings = {"groups": GROUPS, "weights": {TEXT: AS_FINE_TUNED.stored()}}
    files = {ENCODER_FILE: encoder / ENCODER_FILE}
    return WeightedScorer(ModelState("weighted", "en", settings, arrays, files), "light")


def draw_passages(
    model: WeightedScorer, files: dict[str, list[Text]], count: int, sizes: Sequence[int]
) -> list[ranking.Passage]:
    """As many from each file, of mixed lengths, some from openings and some without paragraphs."""
    rng = np.random.default_rng(0)
    drawn, works = {}, {}
    for texts in files.values():
        texts = [text for text in texts if len(text.sentences) >= 4]
        for index in np.resize(rng.permutation(len(texts)), count):
            text = texts[index]
            size = min(len(text.sentences), rng.choice(sizes))
            from_opening = text.opens and rng.random() < OPENING_SHARE
            start = 0 if from_opening else rng.integers(len(text.sentences) - size + 1)
            document = Document(text.sentences[start : start + size])
            if rng.random() > WITH_PARAGRAPHS:
                document = document.reordered(range(size))
            ends = start + size == len(text.sentences)
            work = works.setdefault(text.id.partition("#")[0], len(works))
            drawn[text.id, start, size] = (
                document,
                text.opens and start == 0,
                text.closes and ends,
                work,
            )
    listed = list(drawn.values())
    listed = [listed[index] for index in rng.permutation(len(listed))]
    documents = parsed([Record(document=document) for document, *_ in listed])
    return [
        ranking.Passage(document, encoded, *facts)
        for document, encoded, (_, *facts) in zip(
            documents, model.groups.encode(documents), listed, strict=True
        )
    ]


def training_passages(
    model: WeightedScorer, data: Path, count: int = PASSAGES_A_FILE
) -> list[ranking.Passage]:
    files = read_prose(data, "train")
    reserved = {name: [text for text in texts if text.reserved] for name, texts in files.items()}
    return draw_passages(model, reserved, count, PASSAGE_SIZES)


def mix(model: WeightedScorer, data: Path) -> ModelState:
    passages = training_passages(model, data)
    evidences, groups = [p.evidence(model.groups) for p in passages], AS_FINE_TUNED.groups
    damaged = ranking.damage(model, model.groups, groups, passages, seed=0)
    fitted = ranking.fit_weights(ranking.ranked_queries(damaged), damaged[0].signals)
    signals = list(map(AS_FINE_TUNED.order_signals, evidences))
    weights = Weights(
        groups,
        signals=ranking.with_floors(fitted, evidences[0].signals(groups)),
        order=fit_order_weights(signals, AS_FINE_TUNED.order),
    )

    works = [
        Record(document=Document(work[:LONGEST_CALIBRATED]))
        for texts in read_prose(data, "dev").values()
        for work in [work for work in whole_works(texts) if len(work) >= 4][:CALIBRATION_A_FILE]
    ]
    weights = fit_scales(model.groups.evidence(parsed(works)), weights)
    card = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    return replace(with_weights(model.state, text=weights), card=card)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--encoder", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=BUNDLED["light"])
    arguments = parser.parse_args()
    write_model(mix(untrained(arguments.encoder), arguments.data), arguments.output)
