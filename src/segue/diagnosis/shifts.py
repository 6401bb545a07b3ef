"""Places where the subject changes, and does not come back."""

from collections.abc import Iterator, Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search, Spot
from segue.diagnosis.links import (
    junction_features,
    pair_signs,
    sentence_features,
    usual_link,
    written,
)

_SIDE = np.arange(3)
_WORDS_WITHIN = 5  # sentences


def _spots(draft: Draft) -> Iterator[Spot]:
    """A heading or a list licenses a change of subject."""
    for index in range(1, draft.n - 1):
        if draft.gaps[index] <= Gap.PARAGRAPH and not draft.in_list[index]:
            yield Spot(index)


def _tables(draft: Draft, spots: Sequence[Spot]) -> dict[str, Floats]:
    at = np.ravel(spots)
    links = {
        name: written(draft, at + step) for step, name in enumerate(("last", "own", "next"), -1)
    }
    features = junction_features(draft, links) | sentence_features(draft, "first", at)
    features |= usual_link(draft, at)
    across = pair_signs(draft, at[:, None, None] - 1 - _SIDE[:, None], at[:, None, None] + _SIDE)
    for name in ("belongs", "cosine"):
        values = np.where(across["exists"], across[name], np.nan).reshape(len(at), -1)
        features |= {
            f"best {name}": np.nanmax(values, axis=1),
            f"mean {name}": np.nanmean(values, axis=1),
        }
    return features | {"shared words": np.array([_shared_words(draft, index) for index in at])}


def _shared_words(draft: Draft, place: int) -> float:
    before = set[str]().union(*draft.content[max(place - _WORDS_WITHIN, 0) : place])
    after = set[str]().union(*draft.content[place : place + _WORDS_WITHIN])
    return len(before & after) / np.sqrt(len(before) * len(after) + 1)


SHIFTS = Search("abrupt-shift", _spots, _tables)
