"""How alike each summary sentence is to each source sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from segue.core.arrays import TIE, Floats
from segue.core.lazy import cached_property
from segue.ordering.sources.cluster import Cluster, count_words, rarity, scale_rows, stop_words

Embed = Callable[[Sequence[str]], Floats]
"""Texts -> vectors whose cosine measures likeness of meaning."""

ENCODER_SHARE = 0.4
_STEM = 5
_SHORTLIST_A_SENTENCE, _LONGEST_SHORTLIST = 12, 1500


@dataclass(frozen=True)
class Alignment:
    similarity: Floats
    """[i, s]: from 0 to 1, for summary sentence i and source sentence s."""
    summary_words: csr_array
    source_words: csr_array
    """Sentences by stems: 1 where the sentence has the stem."""
    rarity: Floats

    @cached_property
    def relative(self) -> Floats:
        """Each similarity as a share of that summary sentence's best."""
        return _share_of_best(self.similarity)


def align(summary: Sequence[str], cluster: Cluster, embed: Embed | None = None) -> Alignment:
    """The cosine of stems weighted by rarity, blended with the encoder's if there is one."""
    n = len(summary)
    words = count_words([*summary, *cluster.texts], stop_words(cluster.language), _STEM).sign()
    weights = rarity(words[n:])
    weighted = csr_array(words * weights)
    unit = scale_rows(weighted, np.sqrt(weighted.power(2).sum(axis=1)))
    similarity = (unit[:n] @ unit[n:].T).toarray()
    if embed and similarity.any():
        _blend_in(similarity, summary, cluster, embed)
    return Alignment(np.clip(similarity, 0, 1), words[:n], words[n:], weights)


def _blend_in(similarity: Floats, summary: Sequence[str], cluster: Cluster, embed: Embed) -> None:
    """Only a shortlist is encoded, so the cost follows the summary's length, not the sources'."""
    n = len(summary)
    promise = _share_of_best(similarity).max(axis=0)
    shortlist = np.argsort(-promise, kind="stable")
    shortlist = shortlist[: min(_SHORTLIST_A_SENTENCE * n, _LONGEST_SHORTLIST)]
    vectors = embed([*summary, *(cluster.texts[s] for s in shortlist)]).astype(np.float64)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + TIE
    by_meaning, by_words = vectors[:n] @ vectors[n:].T, similarity[:, shortlist]
    # On the words' scale, any encoder's cosines compare with the sentences left off the list.
    standard = (by_meaning - by_meaning.mean()) / (by_meaning.std() + TIE)
    similarity[:, shortlist] += ENCODER_SHARE * (
        by_words.mean() + by_words.std() * standard - by_words
    )


def _share_of_best(similarity: Floats) -> Floats:
    return similarity / np.maximum(similarity.max(axis=1, keepdims=True, initial=0), TIE)
