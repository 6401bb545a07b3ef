"""Fit the light model's weights on top of an exported encoder, calibrate it, and bundle it.

python -m recipes.light.mix --data DIR --encoder build/encoder
"""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from recipes.cache import parsed
from recipes.prose import Text, read_prose, whole_works
from segue.core.document import Document
from segue.models.light import mixing
from segue.models.light.assessment import Mixture
from segue.models.light.order_odds import AS_FINE_TUNED, fit_order_weights, order_signals
from segue.models.light.reader import ENCODER_FILE
from segue.models.light.scorer import LightScorer
from segue.models.storage import BUNDLED, ModelState, read_model, write_model
from segue.reading.record import Record

PASSAGES_A_FILE, PASSAGE_SIZES = 110, (3, 4, 5, 6, 8, 8, 8, 10, 12)
CALIBRATION_A_FILE, LONGEST_CALIBRATED = 40, 200
OPENING_SHARE = 0.6
WITH_PARAGRAPHS = 0.6


def bundled() -> LightScorer:
    return LightScorer(read_model(BUNDLED["light"]), "light")


def untrained(encoder: Path) -> LightScorer:
    with np.load(encoder / "heads.npz") as heads:
        state = ModelState(
            "default", arrays=dict(heads), files={ENCODER_FILE: encoder / ENCODER_FILE}
        )
    return LightScorer(state, "light")


def draw_passages(
    model: LightScorer, files: dict[str, list[Text]], count: int, sizes: Sequence[int]
) -> list[mixing.Passage]:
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
        mixing.Passage(document, encoded, *facts)
        for document, encoded, (_, *facts) in zip(
            documents, model.reader.encode(documents), listed, strict=True
        )
    ]


def training_passages(
    model: LightScorer, data: Path, count: int = PASSAGES_A_FILE
) -> list[mixing.Passage]:
    files = read_prose(data, "train")
    reserved = {name: [text for text in texts if text.reserved] for name, texts in files.items()}
    return draw_passages(model, reserved, count, PASSAGE_SIZES)


def mix(model: LightScorer, data: Path) -> ModelState:
    passages = training_passages(model, data)
    damaged = mixing.damage(model, model.reader, passages, seed=0)
    weights = mixing.fit_weights(mixing.ranked_queries(damaged), damaged[0].names)
    signals = [order_signals(model.reader.evidence(p.document, p.encoded, None)) for p in passages]
    mixture = Mixture(mixing.with_every_cue(weights), fit_order_weights(signals, AS_FINE_TUNED))

    works = [
        Record(document=Document(work[:LONGEST_CALIBRATED]))
        for texts in read_prose(data, "dev").values()
        for work in [work for work in whole_works(texts) if len(work) >= 4][:CALIBRATION_A_FILE]
    ]
    held_out = parsed(works)
    evidences = list(
        map(model.reader.evidence, held_out, model.reader.encode(held_out), [None] * len(works))
    )
    mixture, calibration = mixing.fit_scales(evidences, mixture)
    return replace(
        model.state,
        settings={"mixture": asdict(mixture), "calibration": asdict(calibration)},
        card=Path(__file__).with_name("card.md").read_text(encoding="utf-8"),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--encoder", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=BUNDLED["light"])
    arguments = parser.parse_args()
    write_model(mix(untrained(arguments.encoder), arguments.data), arguments.output)
