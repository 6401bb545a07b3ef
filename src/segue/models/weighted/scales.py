"""Sets the scales that users see, on sound texts that the weights were not fitted to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from segue.core.arrays import Columns
from segue.core.assessment import Assessment
from segue.models.calibration import Calibration
from segue.models.link_scale import fit_link_scale
from segue.models.weighted.assessment import WeightedAssessment, handicap
from segue.models.weighted.weights import Weights
from segue.ordering.moves import moves_within
from segue.progress import track
from segue.signals.group import Arrangement, Evidence

SUGGESTION_SHARE = 0.15
"""Of sound prose, this share of excerpts gets a move."""
_EXCERPT = 8
_PREFIXES = (2, 3, 4, 6, 8, 12, 16, 24, 48, 96, 192)
_FEWEST_TO_MEASURE = 10


def sound_values(evidences: Iterable[Evidence], groups: Sequence[str]) -> Columns:
    """Each signal's values in the texts as written, at every place where it applies."""
    seen = [Arrangement(e, np.arange(len(e.document))[None]).values(groups) for e in evidences]
    values = {name: np.hstack([own[name] for own in seen])[0] for name in seen[0]}
    return {name: own[~np.isnan(own)] for name, own in values.items()}


def fit_scales(evidences: Sequence[Evidence], weights: Weights, seed: int = 0) -> Weights:
    """The score's scale, the links', and the moves'."""
    signals = evidences[0].signals(weights.groups)
    unexcused = {name: w for name, w in weights.signals.items() if not signals[name].excuses}
    plain = (WeightedAssessment(e, replace(weights, signals=unexcused)) for e in evidences)
    typical, slope = fit_link_scale(np.concatenate([own.link_values for own in plain]))
    weights = replace(weights, link_slope=slope, typical_link=typical)
    assessments = [WeightedAssessment(evidence, weights) for evidence in evidences]

    rng = np.random.default_rng(abs(seed))
    gains = [gain for a in track(assessments, "trying moves") for gain in _chance_gains(a, rng)]
    if len(gains) >= _FEWEST_TO_MEASURE:
        least = float(np.quantile(gains, 1 - SUGGESTION_SHARE))
        weights = replace(weights, least_move_gain=max(least, (weights.least_move_gain or 0) / 2))
    return replace(weights, calibration=_calibration(assessments, rng))


def _chance_gains(assessment: Assessment, rng: np.random.Generator) -> list[float]:
    """What the best move gains, after its handicap, in one or two excerpts of a sound text."""
    moves = moves_within(_EXCERPT)
    orders = np.array([range(_EXCERPT), *(move.apply(_EXCERPT) for move in moves)])
    hurdles = 1 + np.array(list(map(handicap, moves)))
    starts = _EXCERPT * rng.permutation(len(assessment.document) // _EXCERPT)[:2]
    totals = (assessment.totals(orders + start) * _EXCERPT for start in starts)
    return [float(np.max((own[1:] - own[0]) / hurdles)) for own in totals]


def _calibration(assessments: Sequence[Assessment], rng: np.random.Generator) -> Calibration:
    """Each text's start is measured at every length that it reaches, and a smooth curve is drawn
    through the medians."""
    at_length: dict[int, list[float]] = {length: [] for length in _PREFIXES}
    samples = []
    for assessment in track(assessments, "calibrating"):
        n = len(assessment.document)
        samples.append([n, *assessment.totals(np.array([np.arange(n), rng.permutation(n)]))])
        if n >= 2 * _EXCERPT:  # people score passages too, which have no opening to help them
            for start in rng.integers(1, n - _EXCERPT + 1, size=2):
                orders = start + np.array([np.arange(_EXCERPT), rng.permutation(_EXCERPT)])
                samples.append([_EXCERPT, *assessment.totals(orders)])
        for length in (length for length in _PREFIXES if length <= n):
            at_length[length].append(assessment.totals(np.arange(length)[None])[0])
    knots = np.array([n for n, own in at_length.items() if len(own) >= _FEWEST_TO_MEASURE])
    medians = np.array([np.median(at_length[n]) for n in knots])
    trust = np.array([len(at_length[n]) for n in knots]) ** 0.25
    shapes = np.column_stack([np.ones(len(knots)), 1 / knots, np.log(knots)])
    curve = shapes @ np.linalg.lstsq(shapes * trust[:, None], medians * trust)[0]
    sizes, real, shuffled = np.array(samples).T
    drift = np.interp(np.log(sizes), np.log(knots), curve)
    level = Calibration.fit(np.ones(len(sizes)), real - drift, shuffled - drift)
    return Calibration(knots.tolist(), (curve + level.typical[0]).tolist(), level.gap)
