"""Sets the scales that users see, on sound texts that nothing else was fitted to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segue.models.calibration import Calibration
from segue.models.link_scale import fit_link_scale
from segue.models.weighted.weights import Weights
from segue.signals.group import Arrangement, Evidence
from segue.signals.places import Joint

_LENGTHS = (2, 3, 4, 6, 8, 12, 20, 40, 100)
_MOST_EXCUSED = 0.85


def with_links(weights: Weights, sound: Sequence[Evidence]) -> Weights:
    """Each joint excuses enough for its links to average as much as those in a paragraph."""
    values, joints = [], []
    for evidence in sound:
        places = evidence.places(len(evidence.document))
        links = weights.links(Arrangement(evidence, np.arange(len(places))[None]))[0]
        values += [link for link, place in zip(links, places, strict=True) if place.parent >= 0]
        joints += [place.joint for place in places if place.parent >= 0]
    by_joint = {joint: np.array(values)[np.array(joints) == joint] for joint in set(joints)}
    plain = by_joint.pop(Joint.NOTHING)
    typical, slope = fit_link_scale(plain)
    shortfalls = {joint: np.maximum(typical - own, 0).mean() for joint, own in by_joint.items()}
    needed = {j: (plain.mean() - own.mean()) / shortfalls[j] for j, own in by_joint.items()}
    excuses = {str(j): float(np.clip(needed[j], 0, _MOST_EXCUSED)) for j in sorted(needed)}
    return replace(
        weights, signals={**weights.signals, **excuses}, typical_link=typical, link_slope=slope
    )


def calibration(starts: Sequence[tuple[int, float]]) -> Calibration:
    """From the totals of texts' starts at each length. `bands` sets its gap.

    The median start scores 0.8 at any length, so that nothing is gained by cutting a text short.
    """
    lengths, totals = np.array(starts).T
    seen = np.unique(lengths)
    medians = np.array([np.median(totals[lengths == length]) for length in seen])
    slope, level = np.polyfit(1 / seen, medians, 1)
    return Calibration(list(_LENGTHS), (level + slope / np.array(_LENGTHS)).tolist())
