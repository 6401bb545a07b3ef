"""What speaks for sentence i coming before sentence j: one named table for each kind of clue.

Every table is antisymmetric, and 0 where the clue is silent. Saved weights go by these names, so
a clue whose meaning changes needs a new name.
"""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit, softmax

from segue.core.arrays import TIE, Floats
from segue.ordering.sources.alignment import Alignment
from segue.ordering.sources.chronology import first_publication
from segue.ordering.sources.classes import STEPS, classify
from segue.ordering.sources.cluster import Cluster
from segue.ordering.sources.sequences import adjacency_counts, class_sequences, precedence_counts

Signs = dict[str, Floats]

_SHARPNESS = 4  # the power that turns similarities into a soft choice of one sentence
_LEAD_SENTENCES = 2
_NEAR = 3
_SURE = 0.01
_NUMBER = re.compile(r"\d+")


def gather_signs(
    summary: Sequence[str], cluster: Cluster, alignment: Alignment, by_model: Floats
) -> Signs:
    """`by_model` [i, j] is the coherence model's probability that i comes before j."""
    chosen = _rows_to_one(alignment.relative**_SHARPNESS)
    held = _words_by_document(alignment, cluster)
    values = {
        **_timing(cluster, alignment, chosen, held),
        **_topic(cluster, alignment, chosen, held),
        **_wording(summary),
    }
    published = first_publication(alignment, cluster)
    tables = {
        **_arrangement(cluster, alignment, chosen),
        **_manifold(summary, cluster),
        "published first": (published[:, None] < published).astype(float),
        "model": logit(np.clip(by_model, _SURE, 1 - _SURE)) / 2,
    }
    return {
        **{name: value[:, None] - value for name, value in values.items()},
        **{name: table - table.T for name, table in tables.items()},
    }


def _timing(cluster: Cluster, alignment: Alignment, chosen: Floats, held: csr_array) -> Signs:
    """How early each sentence's content was published, from -0.5 to 0.5."""
    dated = np.flatnonzero(~np.isnan(cluster.days))
    days = cluster.days[dated]
    _, day_of, same_day = np.unique(days, return_inverse=True, return_counts=True)
    share = same_day / len(days)
    earliness, elapsed = np.zeros((2, len(cluster.documents)))
    earliness[dated] = (0.5 - share.cumsum() + share / 2)[day_of]
    if len(same_day) > 1:
        elapsed[dated] = (days.mean() - days) / np.ptp(days)

    def known_by(strength: Floats) -> Floats:
        """The earliness at which the best match so far rises, averaged over its rises."""
        so_far = np.maximum.accumulate(strength[:, dated], axis=1)
        return _rows_to_one(np.diff(so_far, axis=1, prepend=0)) @ earliness[dated]

    matches = np.maximum.reduceat(alignment.relative, cluster.starts, axis=1)
    words = _word_shares(alignment, held)
    covered = (words @ held.T).toarray()
    first_holder = np.full(held.shape[1], len(cluster.documents) - 1)
    np.minimum.at(first_holder, held.nonzero()[1], held.nonzero()[0])
    return {
        "date": chosen @ earliness[cluster.owner],
        "elapsed time": chosen @ elapsed[cluster.owner],
        "known by": known_by(matches**2),
        "covered by": known_by(covered**2),
        "words' first date": words @ earliness[first_holder],
    }


def _topic(cluster: Cluster, alignment: Alignment, chosen: Floats, held: csr_array) -> Signs:
    """How much of the main story each sentence tells: a summary opens with that."""
    recurrence = held.mean(axis=0)
    in_leads = alignment.source_words[cluster.position < _LEAD_SENTENCES].mean(axis=0)
    recurring = _standard(alignment.summary_words @ (recurrence**2 * alignment.rarity))
    leading = _standard(alignment.summary_words @ in_leads)
    since = cluster.days - cluster.days[0]
    first_day = cluster.starts[(since == 0) & (since > 0).any()]
    like_first = _standard(alignment.similarity[:, first_day].max(axis=1, initial=0))
    return {
        "recurring words": recurring,
        "words of leads": leading,
        "centrality": _standard(alignment.similarity.mean(axis=1)),
        "first report's lead": like_first,
        "opens": softmax(recurring + leading + like_first),
        "position": -chosen @ (np.log1p(cluster.position) - np.log1p(cluster.position).mean()),
    }


def _wording(summary: Sequence[str]) -> Signs:
    return {
        "length": np.log1p([len(text) for text in summary]),
        "names": np.log1p([sum(w[0].isupper() for w in text.split()[1:]) for text in summary]),
        "numbers": np.log1p([len(_NUMBER.findall(text)) for text in summary]),
    }


def _arrangement(cluster: Cluster, alignment: Alignment, chosen: Floats) -> Signs:
    """Where the two sentences' matches stand within the same document."""

    def earlier_in_document(weights: Floats) -> Floats:
        before = np.cumsum(weights, axis=1) - weights
        return before - before[:, cluster.starts[cluster.owner]]

    def precedes(weights: Floats) -> Floats:
        return earlier_in_document(weights) @ weights.T

    near = np.zeros((len(chosen), len(chosen)))
    for gap in range(1, _NEAR + 1):
        together = cluster.owner[:-gap] == cluster.owner[gap:]
        near += (chosen[:, :-gap] * together) @ chosen[:, gap:].T / gap
    best = alignment.similarity.max(axis=1, keepdims=True)
    parts = np.split(alignment.relative, cluster.starts[1:], axis=1)
    so_far = np.hstack([np.maximum.accumulate(part, axis=1) for part in parts])
    covered_before = np.roll(so_far, 1, axis=1) * (cluster.position > 0)
    return {
        "precedes": precedes(chosen),
        "precedes as an extract": precedes(chosen * best**2),
        "precedes closely": near,
        "covers what came before": covered_before @ chosen.T,  # Bollegala et al. 2006
    }


def _manifold(summary: Sequence[str], cluster: Cluster) -> Signs:
    # On DUC the margin always chooses the shortest walk, so the others are not tried.
    sequences = class_sequences(classify(summary, cluster, STEPS[:1]).labels(), cluster)
    counts = {
        "classes precede": precedence_counts(sequences, len(summary)),
        "classes adjoin": adjacency_counts(sequences, len(summary))[1],
    }
    return {name: table / (table + table.T + 2) for name, table in counts.items()}


def _words_by_document(alignment: Alignment, cluster: Cluster) -> csr_array:
    n = len(cluster.texts)
    members = csr_array((np.ones(n), (cluster.owner, np.arange(n))))
    return (members @ alignment.source_words).sign()


def _word_shares(alignment: Alignment, held: csr_array) -> csr_array:
    """Each summary sentence's stems that the sources have too, by rarity, summing to 1."""
    weights = csr_array(alignment.summary_words * (alignment.rarity * held.sum(axis=0).clip(max=1)))
    return csr_array(weights / (weights.sum(axis=1)[:, None] + TIE))


def _rows_to_one(weights: Floats) -> Floats:
    return weights / (weights.sum(axis=1, keepdims=True) + TIE)


def _standard(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-6)
