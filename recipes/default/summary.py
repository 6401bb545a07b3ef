"""Fit the `summary` model's few mixing weights on SummEval's expert ratings of coherence.

python -m recipes.default.summary --data DIR

It prints figures that are cross-validated by article, then bundles the weights fitted on all.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
from scipy.optimize import nnls

from recipes.bundling import with_weights, write_bundled
from recipes.cache import disk_cache
from recipes.default.rated import Rated, read_rated
from segue.core.arrays import Floats, Ints
from segue.models.calibration import Calibration
from segue.models.storage import ModelState, read_bundled
from segue.models.weighted.assessment import WeightedAssessment
from segue.models.weighted.scorer import WeightedScorer
from segue.models.weighted.weights import TEXT, Weights

FAULTS = {TEXT: ["sentences"], "source": ["sentences", "source"]}
"""For each set of weights, the groups that it adds to the default model's."""
LEAST_HELD = 0.2
"""No summary in SummEval or ProtagoLabs shares less with its source; with another, most do."""
FOLDS, RIDGE = 10, 0.1
LEAST_SHARE = 0.25
"""What the default model's total keeps of the weight that it would get alone."""
RATED_TYPICAL, RATED_SHUFFLED = 4.0, 2.0
"""The ratings, out of 5, that score 0.8 and 0.2."""


def fit(features: Floats, ratings: Floats, articles: Ints) -> tuple[Floats, float]:
    """Weights that cannot be negative, and an intercept. Half of each article's mean is removed,
    since summaries are compared both within an article and across articles."""
    table = np.column_stack([features, ratings])
    means = np.array([table[articles == article].mean(axis=0) for article in articles])
    table = table - (means + table.mean(axis=0)) / 2
    spread = table[:, :-1].std(axis=0) + 1e-9
    inputs, targets = table[:, :-1] / spread, table[:, -1]
    # The total keeps a share, so that no kind of fault goes unseen in other summaries.
    least = np.eye(len(spread))[0] * LEAST_SHARE * max(inputs[:, 0] @ targets / len(targets), 0)
    penalty = np.sqrt(RIDGE * len(table)) * np.eye(len(spread))
    rest = np.concatenate([targets - inputs @ least, np.zeros(len(spread))])
    weights = (least + nnls(np.vstack([inputs, penalty]), rest)[0]) / spread
    return weights, float(np.mean(ratings - features @ weights))


def unfitted() -> ModelState:
    state = read_bundled("default")
    groups = state.settings["groups"]
    groups |= {"sentences": {}, "source": {"row": groups["pairs"]["row"], "least_held": LEAST_HELD}}
    return state


def fit_weights(rated: Rated, key: str) -> tuple[Weights, Floats]:
    """One set of weights, and each summary's prediction by a fit without its article."""
    model = WeightedScorer(unfitted(), "summary")
    assessed, base = model.assess_records(rated.records), model.weights[TEXT]
    scored = np.array([not assessment.reason for assessment in assessed])
    judged = [cast(WeightedAssessment, a) for a in assessed if not a.reason]
    terms = [name for name in judged[0].written_terms if not judged[0].signal_of(name).excuses]
    faults = list(judged[0].evidence.signals(FAULTS[key]))
    features = np.array(
        [
            [
                a.totals(a.written)[0],
                *(a.written_terms[name].mean() for name in terms),
                *(-a.as_written.values(FAULTS[key])[name].mean() for name in faults),
            ]
            for a in judged
        ]
    )
    usual = features[:, -len(faults) :].mean(axis=0)
    features[:, -len(faults) :] -= usual
    ratings, articles = rated.ratings[scored], rated.groups[scored]

    predicted = np.full(len(assessed), np.nan)
    for fold in range(FOLDS):
        held = articles % FOLDS == fold
        weights, intercept = fit(features[~held], ratings[~held], articles[~held])
        predicted[np.flatnonzero(scored)[held]] = features[held] @ weights + intercept

    weights, intercept = fit(features, ratings, articles)
    total, own = float(weights[0]), dict(zip(terms + faults, weights[1:].tolist(), strict=True))
    gap = RATED_TYPICAL - RATED_SHUFFLED
    return replace(
        base,
        groups=[*base.groups, *FAULTS[key]],
        signals={**base.signals, **{name: -own[name] for name in faults}},
        typical={**base.typical, **dict(zip(faults, (-usual).tolist(), strict=True))},
        emphasis={name: total + own.get(name, 0) for name in judged[0].written_terms},
        calibration=Calibration(typical=[RATED_TYPICAL - intercept], gap=gap),
    ), predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    rated, fitted = read_rated(parser.parse_args().data, "summeval"), {}
    with disk_cache():
        for key in FAULTS:
            fitted[key], predicted = fit_weights(rated, key)
            print(f"{key}: Spearman within article {rated.spearman(predicted, True):.3f}")
    card = Path(__file__).with_name("summary-card.md").read_text(encoding="utf-8")
    write_bundled(replace(with_weights(unfitted(), **fitted), card=card), "summary", "default")


if __name__ == "__main__":
    main()
