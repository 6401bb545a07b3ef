"""The default model's term for disorder, and how steep its scale is.

python -m recipes.default.bands --data DIR

Both are fitted on passages of the development splits, and on one shuffle of each.
"""

import argparse
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

import segue
from recipes.bundling import with_weights, write_bundled
from recipes.cache import disk_cache
from recipes.default import consistency
from recipes.default.passages import passages, seeded, sources
from segue.core.results import UNEVEN_FROM
from segue.models.calibration import SHUFFLED_SCORE, TYPICAL_SCORE
from segue.models.weighted.assessment import WeightedAssessment
from segue.models.weighted.disorder import cost, mean_signs
from segue.models.weighted.weights import Weights
from segue.reading.record import Record
from segue.signals.structure import RUNNING_PROSE

SIGNS = ("follows", "pair gain")
PASSAGES, FEWEST, MOST = 16, 5, 9
DISJOINTED_SHARE = 0.04
"""Of sound passages. Longer texts vary less, so fewer of them are called so."""


def with_disorder(real: list[WeightedAssessment], shuffled: list[WeightedAssessment]) -> Weights:
    weights = real[0].weights

    def signs(assessment: WeightedAssessment) -> np.ndarray:
        written = assessment.as_written
        is_prose = written.values(weights.groups)[RUNNING_PROSE][0]
        return np.hstack(list(mean_signs(weights.centred(written, SIGNS), is_prose).values()))

    inputs = np.vstack([signs(assessment) for assessment in real + shuffled])
    is_real = np.arange(len(inputs)) < len(real)
    odds = LogisticRegression(C=100).fit(inputs, is_real)
    fitted = dict(zip(SIGNS, odds.coef_[0].tolist(), strict=True))
    typical = float(cost(odds.decision_function(inputs[is_real])).mean())
    return replace(
        weights, disorder=fitted | {"bias": float(odds.intercept_[0]), "typical": typical}
    )


def refit(data: Path, name: str, count: int) -> None:
    model = segue.load(name)
    texts = [
        passage.document.texts
        for own in sources(data, "dev").values()
        for passage in islice(passages(own, FEWEST, MOST), count)
    ]
    shuffles = [[text[at] for at in seeded(text[0]).permutation(len(text))] for text in texts]
    with disk_cache():
        records = [Record(sentences=tuple(text)) for text in texts + shuffles]
        assessed = cast(list[WeightedAssessment], model.assess_records(records))
        real = assessed[: len(texts)]
        weights = with_disorder(real, assessed[len(texts) :])
    calibration = weights.calibration
    falls = [
        calibration.typical_at(len(a.document)) - weights.totals(a.evidence, a.written)[0]
        for a in real
    ]
    top = logit(TYPICAL_SCORE)
    steps = (top - logit(SHUFFLED_SCORE)) / (top - logit(UNEVEN_FROM))
    gap = float(steps * np.quantile(falls, 1 - DISJOINTED_SHARE))
    weights = replace(weights, calibration=replace(calibration, gap=gap))
    write_bundled(with_weights(model.state, text=weights), name)
    consistency.add(name)  # its costs are in units of the scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--name", default="default", help="of the bundled model")
    parser.add_argument("--passages", type=int, default=PASSAGES, help="of each file")
    chosen = parser.parse_args()
    refit(chosen.data, chosen.name, chosen.passages)


if __name__ == "__main__":
    main()
