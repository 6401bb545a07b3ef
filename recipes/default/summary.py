"""Fit the `summary` model's few mixing weights on SummEval's expert ratings of coherence.

python -m recipes.default.summary --data DIR

It prints figures that are cross-validated by article, then bundles the weights fitted on all.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from recipes.cache import disk_cache
from recipes.default.rated import Rated, read_rated
from recipes.light.summary import FOLDS, RATED_SHUFFLED, RATED_TYPICAL, fit
from segue.core.arrays import Floats
from segue.models.calibration import Calibration
from segue.models.default.assessment import DefaultAssessment
from segue.models.default.disorder import DISORDER
from segue.models.default.places import Joint
from segue.models.default.scorer import SETTING, as_setting
from segue.models.storage import BUNDLED, ModelState, read_model, write_model
from segue.models.summary.in_context import CONDITIONS, ContextSummaryScorer
from segue.models.summary.scorer import REASONS

KIND = "context-summary"


def fit_condition(rated: Rated, with_source: bool) -> tuple[dict[str, Any], Floats]:
    """The condition's settings, and each summary's prediction by a fit without its article."""
    unfitted = dict.fromkeys(CONDITIONS.values(), read_model(BUNDLED["default"]).settings[SETTING])
    model = ContextSummaryScorer(ModelState(KIND, settings=unfitted), "summary")
    records = [r if with_source else replace(r, source=None) for r in rated.records]
    assessed = model.assess_records(records)
    scored = np.array([not assessment.reason for assessment in assessed])
    judged = [cast(DefaultAssessment, a) for a in assessed if not a.reason]
    base = model.weighing
    terms = [*(name for name, weight in base.weights.items() if weight), DISORDER]
    faults = [name for name in REASONS if with_source or not name.startswith("source")]
    features = np.array(
        [
            [
                a.totals(a.written)[0],
                *(a.written_terms[name].mean() for name in terms),
                *(a.written_signals[name].mean() for name in faults),
            ]
            for a in judged
        ]
    )
    usual = features[:, -len(faults) :].mean(axis=0)
    features[:, -len(faults) :] -= usual
    ratings, articles = rated.ratings[scored], rated.groups[scored]

    predicted = np.full(len(records), np.nan)
    for fold in range(FOLDS):
        held = articles % FOLDS == fold
        weights, intercept = fit(features[~held], ratings[~held], articles[~held])
        predicted[np.flatnonzero(scored)[held]] = features[held] @ weights + intercept

    weights, intercept = fit(features, ratings, articles)
    total, own = float(weights[0]), dict(zip(terms + faults, weights[1:].tolist(), strict=True))
    weighing = replace(
        base,
        weights={**base.weights, **{name: own[name] for name in faults}},
        typical={**base.typical, **dict(zip(faults, usual.tolist(), strict=True))},
        emphasis={str(name): total + own.get(name, 0) for name in (*terms, *Joint)},
    )
    gap = RATED_TYPICAL - RATED_SHUFFLED
    return as_setting(
        weighing, Calibration(typical=[RATED_TYPICAL - intercept], gap=gap)
    ), predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    rated, settings = read_rated(parser.parse_args().data, "summeval"), {}
    with disk_cache():
        for with_source, name in CONDITIONS.items():
            settings[name], predicted = fit_condition(rated, with_source)
            print(f"{name}: Spearman within article {rated.spearman(predicted, True):.3f}")
    card = Path(__file__).with_name("summary-card.md").read_text(encoding="utf-8")
    write_model(
        ModelState(KIND, settings=settings, card=card), BUNDLED["summary-1"].with_name("summary")
    )


if __name__ == "__main__":
    main()
