"""Writes a model into the package."""

from dataclasses import replace

import numpy as np

from segue.models.storage import BUNDLED, ModelState, read_bundled, read_model, write_model
from segue.models.weighted.weights import Weights


def with_weights(state: ModelState, **weights: Weights) -> ModelState:
    stored = state.settings["weights"] | {key: own.stored() for key, own in weights.items()}
    return replace(state, settings=state.settings | {"weights": stored})


def write_bundled(state: ModelState, name: str, shares: str | None = None) -> None:
    """Leaves out the arrays and files of the model that it `shares`, or that it shared so far."""
    folder = BUNDLED["light"].with_name(name)
    shares = shares or (read_model(folder).settings.get("shares") if name in BUNDLED else None)
    if shares:
        base = read_bundled(shares)
        state = replace(
            state,
            settings={"shares": shares, **state.settings},
            arrays={
                key: own
                for key, own in state.arrays.items()
                if key not in base.arrays or not np.array_equal(own, base.arrays[key])
            },
            files={key: own for key, own in state.files.items() if own != base.files.get(key)},
        )
    write_model(state, folder)
    BUNDLED[name] = folder
