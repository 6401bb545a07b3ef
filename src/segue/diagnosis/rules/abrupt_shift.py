"""`abrupt-shift`: the subject changes with no transition, and does not come back."""

from collections.abc import Iterator, Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search, Spot
from segue.diagnosis.links import (
    junction_features,
    pair_signs,
    sentence_features,
    usual_link,
    written,
)
from segue.diagnosis.rule import Rank, Rule
from segue.languages.world import MEASURED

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


SEARCH = Search("abrupt-shift", _spots, _tables)


def _check(draft: Draft) -> Iterator[Finding]:
    for (index,), confidence in SEARCH.found(draft):
        remedy = "Add a transition" + " or a heading" * bool(draft.gaps[index])
        remedy += ", or start a new paragraph" * (not draft.gaps[index])
        yield Finding(
            sentence=index,
            reason=f"changes the subject of sentence {index}",
            message=f"The subject changes here without warning. {remedy}.",
            confidence=confidence,
            span=draft.span(index),
            related=draft.span(index - 1),
            fix=draft.editor.paragraph_break("Start a new paragraph here", index),
        )


RULE = Rule(
    id=SEARCH.rule,
    summary="The subject changes with no transition.",
    check=_check,
    aspect="flow",
    severity="suggestion",
    rank=Rank.LINK,
    needs="light",
    languages=MEASURED,
)
