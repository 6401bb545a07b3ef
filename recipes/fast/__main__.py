"""Train the bundled `fast` model on the training splits of the prose, in minutes on one core.

python -m recipes.fast --data DIR [network] [checks] [scale]

The vocabulary and word vectors stay as they are bundled; the rest is trained anew. Any stage can be
run again alone. The scale is always fitted anew, on the development splits.
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.special import logit

from recipes.fast.checks import fit_checks
from recipes.fast.texts import Corpus, read_corpus, some_length
from segue.core.arrays import Arrays, Floats
from segue.models.calibration import SHUFFLED_SCORE, TYPICAL_SCORE, Calibration
from segue.models.fast.assessment import FastAssessment
from segue.models.fast.network import N_HEADS
from segue.models.fast.scorer import CHECK_PREFIX, FastScorer, packed
from segue.models.fast.surface import CUE_BITS, N_MEASURES, SHARED_BITS
from segue.models.fast.training import TrainingText
from segue.models.link_scale import fit_link_scale
from segue.models.storage import BUNDLED, read_model, write_model
from segue.reading.record import Record

STAGES = ("network", "checks", "scale")
STEPS, TEXTS_FOR_LINKS = 3000, 30
EVENING_OUT, MODERN = 0.35, 0.5
"""A sentence counts for more in a small file, and for less among lists and code."""
MODERN_GENRES = ("answers", "blog", "book", "docs", "forum", "guide", "speech", "summary")
THRESHOLD, KEPT = 0.4, 0.955
CALIBRATION_TEXTS, LONGEST = 8000, 300
_CUE_WIDTH, _SENTENCE_WIDTH, _PAIR_WIDTH, _PRODUCT_WIDTH = 32, 64, 64, 32


def initial_weights(topic_width: int, rng: np.random.Generator) -> Arrays:
    def dense(rows: int, columns: int, gain: float = 1) -> Floats:
        return rng.normal(0, gain / np.sqrt(rows), (rows, columns))

    weights = {
        "cues": np.zeros((1 << CUE_BITS, _CUE_WIDTH)),
        "sentence": dense(_CUE_WIDTH + topic_width, _SENTENCE_WIDTH),
        "sentence_bias": np.full(_SENTENCE_WIDTH, 0.1),
        "left": dense(_SENTENCE_WIDTH, _PAIR_WIDTH + _PRODUCT_WIDTH),
        "right": dense(_SENTENCE_WIDTH, _PAIR_WIDTH + _PRODUCT_WIDTH),
        "ends": np.zeros((_SENTENCE_WIDTH, 2)),
        "shared": np.zeros((1 << SHARED_BITS, _PAIR_WIDTH)),
        "joint": dense(_PRODUCT_WIDTH + N_MEASURES, _PAIR_WIDTH),
        "pair_bias": np.zeros(_PAIR_WIDTH),
        "heads": dense(_PAIR_WIDTH, N_HEADS + 1, 0.3),
        "head_bias": np.zeros(N_HEADS + 1),
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def trained_network(corpus: Corpus, steps: int) -> Arrays:
    first = read_model(BUNDLED["fast"])
    weights = initial_weights(first.arrays["vectors"].shape[1], np.random.default_rng(0))
    own = {name: a for name, a in first.arrays.items() if not name.startswith(CHECK_PREFIX)}
    untrained = replace(first, arrays=own | packed(weights))
    texts = [
        TrainingText(
            text.sentences, text.opens, weight * (MODERN if name.startswith(MODERN_GENRES) else 1)
        )
        for name, own in corpus.files.items()
        for weight in [sum(len(text.sentences) for text in own) ** -EVENING_OUT]
        for text in own
    ]
    return FastScorer(untrained, "fast").trained(texts, steps, pace=1, seed=0).state.arrays


def fitted_scale(scorer: FastScorer, corpus: Corpus) -> Calibration:
    """A typical text scores the same wherever it is cut off, so that stopping early gains nothing.

    The slope makes the threshold keep its share of whole texts.
    """
    rng, starts = np.random.default_rng(0), []
    while len(starts) < CALIBRATION_TEXTS:
        if (text := corpus.text(rng)).opens:
            starts.append(text.sentences[: some_length(rng, LONGEST)])
    scale = scorer.calibrated_on(starts + 8 * corpus.long_works(LONGEST))
    whole = [text.sentences for own in corpus.files.values() for text in own]
    typical = np.interp(np.log(list(map(len, whole))), np.log(scale.lengths), scale.typical)
    shortfall = np.quantile(typical - scorer.values(whole), KEPT)
    top, threshold, bottom = logit([TYPICAL_SCORE, THRESHOLD, SHUFFLED_SCORE])
    return replace(scale, gap=float(shortfall * (top - bottom) / (top - threshold)))


def fitted_link_scale(scorer: FastScorer, corpus: Corpus) -> tuple[float, float]:
    texts = (text.sentences for own in corpus.files.values() for text in own[:TEXTS_FOR_LINKS])
    assessed = scorer.assess_records([Record(sentences=tuple(text[:10])) for text in texts])
    odds = [own.link_odds() for own in assessed if isinstance(own, FastAssessment)]
    return fit_link_scale(np.concatenate(odds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("stages", nargs="*", default=STAGES, help="all by default")
    given = parser.parse_args()
    corpus, state = read_corpus(given.data, "train"), read_model(BUNDLED["fast"])
    arrays, facts = dict(state.arrays), dict(state.settings["training"])
    if "network" in given.stages:
        arrays |= trained_network(corpus, given.steps)
        documents = sum(map(len, corpus.files.values()))
        facts = {"documents": documents, "steps": given.steps, "seed": 0}
    if "checks" in given.stages:
        checks = fit_checks(corpus, FastScorer(state, "fast").lexicon)
        arrays |= {CHECK_PREFIX + name: array for name, array in checks.items()}
    settings = {"version": 2, "training": facts, "calibration": state.settings["calibration"]}
    state = replace(state, arrays=arrays, settings=settings)
    scorer, dev = FastScorer(state, "fast"), read_corpus(given.data, "dev")
    card = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    settings |= {
        "calibration": asdict(fitted_scale(scorer, dev)),
        "link_scale": fitted_link_scale(scorer, dev),
    }
    write_model(replace(state, settings=settings, card=card), BUNDLED["fast"])


if __name__ == "__main__":
    main()
