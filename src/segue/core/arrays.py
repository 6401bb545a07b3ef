"""Names for the kinds of array that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Arrays = dict[str, NDArray[Any]]
Columns = dict[str, Floats]

TIE = 1e-9
"""Scores closer than this differ only by rounding, and a tie is never a win."""


def softplus(values: Floats) -> Floats:
    return np.logaddexp(0, values)


def arrays_under(prefix: str, arrays: Arrays) -> Arrays:
    """Those whose names start with the prefix, named without it."""
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
