"""Fit the `summary-1` model's few mixing weights on SummEval's expert ratings of coherence.

python -m recipes.light.summary --data DIR

It prints figures that are cross-validated by article, then bundles the weights fitted on all.
"""

import argparse
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import nnls
from scipy.stats import kendalltau, spearmanr

from recipes.cache import parsed
from segue.core.arrays import Floats, Ints
from segue.models.calibration import Calibration
from segue.models.light.reweighing import Groups
from segue.models.light.scorer import LightScorer
from segue.models.storage import BUNDLED, ModelState, read_model, write_model
from segue.models.summary.scorer import REASONS, SummaryScorer
from segue.reading.record import Record

FOLDS, RIDGE = 10, 0.1
LEAST_SHARE = 0.25
"""What the light model's total keeps of the weight that it would get alone."""
RATED_TYPICAL, RATED_SHUFFLED = 4.0, 2.0
"""The ratings, out of 5, that score 0.8 and 0.2."""


@dataclass(frozen=True)
class Rated:
    records: list[Record]
    ratings: Floats
    articles: Ints
    systems: Ints


def read_summeval(data: Path) -> Rated:
    lines = (data / "summaries" / "summeval.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [
        (n, article, s)
        for n, article in enumerate(map(json.loads, lines))
        for s in article["summaries"]
    ]
    records = [
        Record(text=summary["text"], source=article["source"]) for _, article, summary in rows
    ]
    return Rated(
        [replace(r, document=d) for r, d in zip(records, parsed(records), strict=True)],
        np.array([summary["coherence"] for *_, summary in rows]),
        np.array([number for number, *_ in rows]),
        np.unique([summary["system"] for *_, summary in rows], return_inverse=True)[1],
    )


def agreement(scores: Floats, rated: Rated) -> tuple[float, float]:
    """Spearman within article and Kendall within system, averaged. NaN counts as the median."""
    scores = np.where(np.isnan(scores), np.nanmedian(scores), scores)
    spearman, kendall = (
        float(
            np.nanmean(
                [
                    measure(scores[groups == g], rated.ratings[groups == g]).statistic
                    for g in set(groups)
                ]
            )
        )
        for measure, groups in ((spearmanr, rated.articles), (kendalltau, rated.systems))
    )
    return spearman, kendall


def fit(features: Floats, ratings: Floats, articles: Ints) -> tuple[Floats, float]:
    """Weights that cannot be negative, and an intercept. Half of each article's mean is removed,
    since summaries are compared both within an article and across articles."""
    table = np.column_stack([features, ratings])
    means = np.array([table[articles == article].mean(axis=0) for article in articles])
    table = table - (means + table.mean(axis=0)) / 2
    spread = table[:, :-1].std(axis=0) + 1e-9
    inputs, targets = table[:, :-1] / spread, table[:, -1]
    # Light's total keeps a share, so that no kind of fault goes unseen in other summaries.
    least = np.eye(len(spread))[0] * LEAST_SHARE * max(inputs[:, 0] @ targets / len(targets), 0)
    penalty = np.sqrt(RIDGE * len(table)) * np.eye(len(spread))
    rest = np.concatenate([targets - inputs @ least, np.zeros(len(spread))])
    weights = (least + nnls(np.vstack([inputs, penalty]), rest)[0]) / spread
    return weights, float(np.mean(ratings - features @ weights))


def fit_condition(light: LightScorer, rated: Rated, with_source: bool) -> tuple[dict, Floats]:
    """The condition's settings, and each summary's prediction by a fit without its article."""
    blank = {"mixture": {}, "calibration": {}}
    model = SummaryScorer(
        replace(light.state, settings={"text_alone": blank, "with_source": blank}), "summary"
    )
    model.reader = light.reader
    records = [r if with_source else replace(r, source=None) for r in rated.records]
    assessments = model.assess_records(records)
    scored = np.array([not assessment.reason for assessment in assessments])
    faults = [name for name in REASONS if with_source or not name.startswith("source")]
    groups = Groups(light.mixture.weights, faults)
    features = groups.features([a for a in assessments if not a.reason])
    ratings, articles = rated.ratings[scored], rated.articles[scored]

    predicted = np.full(len(records), np.nan)
    for fold in range(FOLDS):
        held = articles % FOLDS == fold
        weights, intercept = fit(features[~held], ratings[~held], articles[~held])
        predicted[np.flatnonzero(scored)[held]] = features[held] @ weights + intercept

    weights, intercept = fit(features, ratings, articles)
    mixture = groups.reweighed(light.mixture, weights, features)
    calibration = Calibration(
        typical=[RATED_TYPICAL - intercept], gap=RATED_TYPICAL - RATED_SHUFFLED
    )
    return {"mixture": asdict(mixture), "calibration": asdict(calibration)}, predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    light, rated = (
        LightScorer(read_model(BUNDLED["light"]), "light"),
        read_summeval(parser.parse_args().data),
    )
    settings = dict(light.state.settings)  # what `segue train` starts from
    for name, with_source in (("text_alone", False), ("with_source", True)):
        settings[name], predicted = fit_condition(light, rated, with_source)
        print("{}: Spearman {:.3f}, Kendall {:.3f}".format(name, *agreement(predicted, rated)))
    card = Path(__file__).with_name("summary-card.md").read_text(encoding="utf-8")
    write_model(ModelState("summary", settings=settings, card=card), BUNDLED["summary-1"])


if __name__ == "__main__":
    main()
