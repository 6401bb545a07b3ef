"""The default model's last step: its term for disorder, and how steep its scale is.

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
from recipes.cache import disk_cache
from recipes.default.passages import passages, seeded, sources
from segue.core.results import UNEVEN_FROM
from segue.models.calibration import SHUFFLED_SCORE, TYPICAL_SCORE
from segue.models.default.assessment import DefaultAssessment
from segue.models.default.disorder import SIGNS, cost, mean_signs, running_prose
from segue.models.default.places import plain_places
from segue.models.default.scorer import SETTING, as_setting
from segue.models.default.weighing import Weighing
from segue.models.storage import BUNDLED, read_model, write_model
from segue.reading.record import Record

PASSAGES_A_FILE, FEWEST, MOST = 16, 5, 9
DISJOINTED_SHARE = 0.04
"""Of sound passages. Longer texts vary less, so fewer of them are called so."""


def with_disorder(real: list[DefaultAssessment], shuffled: list[DefaultAssessment]) -> Weighing:
    weighing = real[0].weighing

    def signs(assessment: DefaultAssessment) -> np.ndarray:
        places = plain_places(len(assessment.document))
        centred = weighing.centred(assessment.written_signals, places)
        return mean_signs(weighing.signs_of_order(centred), running_prose(places))

    inputs = np.vstack([signs(assessment) for assessment in real + shuffled])
    is_real = np.arange(len(inputs)) < len(real)
    odds = LogisticRegression(C=100).fit(inputs, is_real)
    fitted = dict(zip(SIGNS, odds.coef_[0].tolist(), strict=True))
    typical = float(cost(odds.decision_function(inputs[is_real])).mean())
    return replace(
        weighing, disorder=fitted | {"bias": float(odds.intercept_[0]), "typical": typical}
    )


def refit(data: Path) -> None:
    texts = [
        passage.document.texts
        for own in sources(data, "dev").values()
        for passage in islice(passages(own, FEWEST, MOST), PASSAGES_A_FILE)
    ]
    shuffles = [[text[at] for at in seeded(text[0]).permutation(len(text))] for text in texts]
    with disk_cache():
        records = [Record(sentences=tuple(text)) for text in texts + shuffles]
        assessed = cast(list[DefaultAssessment], segue.load("default").assess_records(records))
        real, calibration = assessed[: len(texts)], assessed[0].calibration
        weighing = with_disorder(real, assessed[len(texts) :])
    falls = [
        calibration.typical_at(len(a.document))
        - DefaultAssessment(a.evidence, weighing, calibration).totals(a.written)[0]
        for a in real
    ]
    top = logit(TYPICAL_SCORE)
    steps = (top - logit(SHUFFLED_SCORE)) / (top - logit(UNEVEN_FROM))
    gap = float(steps * np.quantile(falls, 1 - DISJOINTED_SHARE))
    settings = {SETTING: as_setting(weighing, replace(calibration, gap=gap))}
    card = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    state = replace(read_model(BUNDLED["default"]), settings=settings, card=card)
    write_model(state, BUNDLED["default"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    refit(parser.parse_args().data)


if __name__ == "__main__":
    main()
