"""Fits the light model to people's judgements. These are few, so signals move in groups."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, cast

import numpy as np

from segue.core.arrays import Floats
from segue.core.document import Document
from segue.models.cards import trained_card
from segue.models.light.assessment import LightAssessment, Mixture
from segue.models.light.signals import SIGNALS
from segue.models.options import TrainOptions
from segue.models.rated import fit_rated
from segue.models.scorer import Scorer
from segue.reading.record import Record

_OPENING = ("opens", "first", "opening connective")
_GROUP_SCALE = 0.02  # small, so that the ranker's penalty falls on the groups
_TOTAL_SCALE = 0.1


class Groups:
    """Texts' features: the total under `weights`, then the part of it that each group holds."""

    def __init__(self, weights: Mapping[str, float], faults: Sequence[str] = ()) -> None:
        """Each of `faults` is a further signal, with a feature of its own."""
        parts: dict[object, dict[str, float]] = {}
        for name, weight in weights.items():
            group = (SIGNALS[name].group, SIGNALS[name].of_link) if name in SIGNALS else name
            if name != "new paragraph":  # alone, it could come to excuse more than a link costs
                parts.setdefault("opening" if name in _OPENING else group, {})[name] = weight
        self.parts = [dict(weights), *parts.values(), *({name: -1.0} for name in faults)]

    def features(self, assessments: Sequence[LightAssessment]) -> Floats:
        means = [{n: v.mean() for n, v in a.written_signals.items()} for a in assessments]
        return np.array(
            [[sum(w * own[n] for n, w in part.items()) for part in self.parts] for own in means]
        )

    def reweighed(self, base: Mixture, multipliers: Floats, features: Floats) -> Mixture:
        """Links keep the base's scale, and moves keep it by way of how the totals vary together."""
        weights: dict[str, float] = {}
        for part, multiplier in zip(self.parts, multipliers.tolist(), strict=True):
            for name, weight in part.items() if multiplier else ():
                weights[name] = weights.get(name, 0) + multiplier * weight
        ratio = np.std(features @ multipliers) / (np.std(features[:, 0]) + 1e-9)
        return replace(
            base,
            weights=weights,
            link_weights=base.link_weights or base.weights,
            least_move_gain=base.least_move_gain * float(ratio),
        )


def reweigh(
    model: Scorer, base: Mixture, records: Sequence[Record], options: TrainOptions
) -> tuple[dict[str, Any], dict[str, Any], str]:
    """The new mixture and calibration as settings, the facts of the training, and a card."""
    groups = Groups(base.weights)
    features: Floats = np.zeros(0)
    scales: Floats = np.zeros(0)

    def vectorise(documents: Sequence[Document], own: Sequence[Record]) -> Floats:
        nonlocal features, scales
        features = groups.features(cast(list[LightAssessment], model.assess(documents, own)))
        spread = features.std(axis=0)
        scales = np.divide(_GROUP_SCALE, spread, np.zeros_like(spread), where=spread > 1e-9)
        scales[0] *= _TOTAL_SCALE / _GROUP_SCALE
        return features * scales

    weights, calibration, facts = fit_rated(model, records, options, vectorise)
    mixture = groups.reweighed(base, weights * scales, features)
    card = trained_card(f"The {model.state.kind} model, fitted to judgements", facts)
    return (
        {"mixture": asdict(mixture), "calibration": asdict(calibration)},
        {"training": facts},
        card,
    )
