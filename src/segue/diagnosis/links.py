"""Evidence on links, as written or as they would be, in the columns that the classifiers read."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.evidence import Passage
from segue.diagnosis.draft import Draft, Gap

_PAIR_SIGNS = ("link", "follows", "belongs", "lead", "cosine", "same_words", "tense shift")
_WIDER_SIGNS = ("link", "belongs", "cosine")
LINK_SIGNS = ("first", "opens", "gain", "opening gain", "follows", "sense")
_NEARBY = np.array([*range(-6, 0), *range(2, 8)])
_CLEAR_NATS = 6  # past a few, more says little
_SINGLE_SIGNS = ("opens", "first", "last")


class Junction(NamedTuple):
    """For each candidate: two sentences before a gap, and two after it."""

    second_last: Ints
    last: Ints
    gap: Ints
    first: Ints
    second: Ints


def written(draft: Draft, places: Ints) -> Junction:
    return Junction(places - 2, places - 1, draft.gaps[places], places, places + 1)


def pair_signs(draft: Draft, earlier: Ints, later: Ints) -> dict[str, Floats]:
    """In the shape of the indices, with zeros where one of them lies outside the text."""
    assert draft.pair_evidence
    earlier, later = np.broadcast_arrays(earlier, later)
    exists = (np.minimum(earlier, later) >= 0) & (np.maximum(earlier, later) < draft.n)
    keys, where = np.unique(np.where(exists, earlier * draft.n + later, 0), return_inverse=True)
    signs = draft.pair_evidence.pairs(np.column_stack(np.divmod(keys, draft.n)))
    columns = {name: signs[name] for name in _PAIR_SIGNS if name in signs}
    if "met" in signs:  # a model without a parser has neither needs nor tenses
        columns["needs met"] = np.bitwise_count(signs["met"].astype(np.int64))
    return {
        **{name: values[where].reshape(exists.shape) * exists for name, values in columns.items()},
        "exists": 1.0 * exists,
    }


def junction_features(draft: Draft, junctions: Mapping[str, Junction]) -> dict[str, Floats]:
    ends = np.array(
        [
            [(j.last, j.first), (j.second_last, j.first), (j.last, j.second)]
            for j in junctions.values()
        ]
    )
    signs = pair_signs(draft, ends[:, :, 0], ends[:, :, 1])
    features: dict[str, Floats] = {}
    for row, (label, junction) in enumerate(junctions.items()):
        own = {name: values[row, 0] for name, values in signs.items()}
        own |= {f"{name} from afar": signs[name][row, 1] for name in _WIDER_SIGNS}
        own |= {f"{name} to afar": signs[name][row, 2] for name in _WIDER_SIGNS}
        own |= {gap.name.lower(): 1.0 * (junction.gap >= gap) for gap in list(Gap)[1:4]}
        features |= {f"{label}: {name}": values for name, values in own.items()}
    return features


def sentence_features(draft: Draft, label: str, sentences: Ints) -> dict[str, Floats]:
    assert draft.pair_evidence
    at = np.clip(sentences, 0, draft.n - 1)
    own = {name: draft.pair_evidence.singles[name][at] for name in _SINGLE_SIGNS}
    own |= {name: values[at] for name, values in draft.forms.items()}
    return {f"{label}: {name}": values * (at == sentences) for name, values in own.items()}


def usual_link(draft: Draft, sentences: Ints) -> dict[str, Floats]:
    """Around each sentence. In loosely written text a weak link says less."""
    later = sentences[:, None] + _NEARBY
    signs = pair_signs(draft, later - 1, later)
    count = signs["exists"].sum(axis=1) + 1
    return {f"usual {name}": signs[name].sum(axis=1) / count for name in _WIDER_SIGNS}


def changed_links(
    draft: Draft, changes: Mapping[str, tuple[int, Passage, Passage] | None]
) -> dict[str, float]:
    """For each sentence with its old lead-in and a new one, how it reads after either."""
    assert draft.context
    passages = [
        (*lead, draft.shown(sentence))
        for sentence, *leads in filter(None, changes.values())
        for lead in leads
    ]
    columns = draft.context.links(passages)
    rows = iter(np.column_stack([columns[name] for name in ("nats", *LINK_SIGNS)]).tolist())
    features = {}
    for label, change in changes.items():
        (old_nats, *old), (new_nats, *new) = (
            next(rows) if change else [0.0] * (1 + len(LINK_SIGNS)) for _ in range(2)
        )
        features[f"{label}: exists"] = float(change is not None)
        features[f"{label}: nats"] = float(np.arcsinh((new_nats - old_nats) / _CLEAR_NATS))
        for side, signs in (("old", old), ("new", new)):
            features |= {f"{label}: {side} {n}": v for n, v in zip(LINK_SIGNS, signs, strict=True)}
    return features
