"""Ranks for summaries that nobody rated: how far each lies from a human summary of its cluster.

Feng & Hirst 2012, section 5.2.
"""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from segue.core.arrays import TIE
from segue.learning.dissimilarity import METRICS
from segue.learning.preferences import Ranking, members_of
from segue.learning.ranks import Ranks, assign_ranks

_WORD = re.compile(r"\w+")


def align(summary: Sequence[str], reference: Sequence[str]) -> list[int]:
    """For each sentence, the reference's nearest by the cosine of word counts; -1 if all are 0."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not reference or not any(map(_WORD.search, reference)):
        return [-1] * len(summary)
    counter = TfidfVectorizer(token_pattern=_WORD.pattern, use_idf=False)
    units = counter.fit_transform([*summary, *reference])
    cosines = (units[: len(summary)] @ units[len(summary) :].T).toarray().round(12)
    return np.where(cosines.max(axis=1) > TIE, cosines.argmax(axis=1), -1).tolist()


def rankings_by_alignment(
    summaries: Sequence[Sequence[str]],
    is_human: Sequence[bool],
    clusters: Sequence[Hashable],
    metric: str,
    ranks: Ranks,
) -> list[Ranking]:
    """One for each human summary: itself at the top, then its cluster's system summaries."""
    rankings = []
    for members in members_of(clusters):
        systems = [text for text in members if not is_human[text]]
        for human in (text for text in members if is_human[text] and systems):
            reference = summaries[human]
            orders = (align(summaries[system], reference) for system in systems)
            distances = np.array([METRICS[metric](order, len(reference)) for order in orders])
            targets = -assign_ranks(distances, ranks).astype(np.float64)
            rankings.append(Ranking(np.array([human, *systems]), targets))
    return rankings
