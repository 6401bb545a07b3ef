"""Evidence on links, as written or as they would be, in the columns that the judges read."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.evidence import Passage
from segue.diagnosis.draft import Draft, Gap

_PAIR_SIGNS = ("link", "follows", "belongs", "lead", "cosine", "same_words", "tense shift")
_WIDER_SIGNS = ("link", "belongs", "cosine")
_CLEAR_NATS = 6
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
    columns = {name: signs[name] for name in _PAIR_SIGNS}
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
    features = {}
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
    own["length"] = np.log1p([len(draft.words[index]) for index in at.tolist()])
    own["quoted"], own["in list"] = 1.0 * draft.quoted[at], 1.0 * draft.in_list[at]
    return {f"{label}: {name}": values * (at == sentences) for name, values in own.items()}


def gain(draft: Draft, piece: str, old: Passage, new: Passage) -> float:
    """How much likelier the piece is in its new context. Past a few nats, more says little."""
    before, after = draft.log_probabilities([(*old, piece), (*new, piece)])
    return float(np.arcsinh((after - before) / _CLEAR_NATS))
