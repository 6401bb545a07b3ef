"""Puts links on one scale: in sound prose the median scores 0.8, and one in twenty is weak."""

import numpy as np
from scipy.special import expit, logit

from segue.core.arrays import Floats
from segue.core.results import WEAK_LINK_BELOW
from segue.models.calibration import TYPICAL_SCORE

WEAK_LINK_SHARE = 0.05


def fit_link_scale(values: Floats) -> tuple[float, float]:
    """From the links of sound prose: the typical value, and the slope."""
    weak, typical = np.quantile(values, [WEAK_LINK_SHARE, 0.5]).tolist()
    rise = float(logit(TYPICAL_SCORE) - logit(WEAK_LINK_BELOW))
    return typical, rise / max(typical - weak, 1e-6)


def scaled_links(values: Floats, typical: float, slope: float) -> Floats:
    return expit(slope * (values - typical) + logit(TYPICAL_SCORE))
