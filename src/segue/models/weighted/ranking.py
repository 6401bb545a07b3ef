"""Learns the quick groups' weights by ranking each text above damaged copies of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from segue.core.arrays import Floats
from segue.core.document import Document
from segue.learning.corruptions import CLEAR, SHUFFLED, Corruption, Pool, corrupt, near_copy
from segue.learning.multiple_ranks import SOURCE_SHARE
from segue.learning.ranker import Query, fit_ranker
from segue.learning.ranks import pair_weights
from segue.models.scorer import Scorer
from segue.models.weighted.groups import Groups
from segue.progress import track
from segue.reading.record import Record
from segue.signals.encoder import Encoded
from segue.signals.group import Arrangement, Evidence, Signal
from segue.signals.pairs.domain import DomainHeads
from segue.signals.pairs.heads import unit_means

COST = 1.0
SHUFFLES = 20
_INTRUDERS, _NEAREST = 3, 30
_TEXTS_COMPARED, _ACROSS_TEXTS_WEIGHT = 8, 0.04
# In units of the weight of the encoder's link terms. Few training texts have a real ending, the
# near copies keep their wording and the intruders their topic, so the ranker undervalues these.
_LEAST_WEIGHTS, _LEAST_FAULT_WEIGHT = (
    {"closes": 0.3, "same meaning": 4.0, "same words": 2.0, "stranger": 2.0},
    0.05,
)
_EXCUSED_BY_A_BREAK = 0.7
_NOT_TAUGHT = ("new paragraph", "recycled phrases")  # damage does not move them


@dataclass(frozen=True)
class Passage:
    """A stretch of well-ordered text, annotated and encoded."""

    document: Document
    encoded: Encoded
    opens: bool
    closes: bool
    work: int
    """Passages of one work never lend each other intruders."""
    domain: DomainHeads | None = None
    """Heads that were fitted without this passage."""
    permutations: Sequence[Sequence[int]] = ()

    def evidence(self, groups: Groups) -> Evidence:
        own = groups.changed("pairs", domain=self.domain)
        return Evidence(own, self.document, Record(document=self.document), self.encoded)


@dataclass(frozen=True)
class Damaged:
    corruptions: list[Corruption]
    signals: dict[str, Signal]
    vectors: Floats
    """Corruptions by signals."""


def damage(
    model: Scorer, groups: Groups, weighed: Sequence[str], passages: Sequence[Passage], seed: int
) -> list[Damaged]:
    """Each passage's ranked corruptions, with the signals of the `weighed` groups."""
    rng = np.random.default_rng(abs(seed))
    originals = [rng.choice(len(passage.document), 2, replace=False) for passage in passages]
    copies = [
        Record(sentences=(near_copy(p.document.texts[one], p.document.texts[other], rng),))
        for p, (one, other) in zip(passages, originals, strict=True)
    ]
    echoes = model.annotate(copies)
    sentences = [sentence for passage in passages for sentence in passage.document.sentences]
    sentences += [echo.sentences[0] for echo in echoes]
    encoded = Encoded.joined([*(passage.encoded for passage in passages), *groups.encode(echoes)])
    starts = np.cumsum([0, *(len(passage.document) for passage in passages)])
    damaged = []
    for index, strangers in enumerate(track(_intruders(passages, rng), "damaging texts")):
        passage, n = passages[index], len(passages[index].document)
        rows = [*range(starts[index], starts[index + 1]), starts[-1] + index, *strangers]
        pool = Pool(
            n, range(n + 1, len(rows)), {n: int(originals[index][0])}, passage.opens, passage.closes
        )
        corruptions = corrupt(pool, rng, SHUFFLES)
        corruptions += [
            Corruption("given", tuple(order), SHUFFLED) for order in passage.permutations
        ]
        pooled = Document(tuple(sentences[row] for row in rows))
        evidence = replace(passage, document=pooled, encoded=encoded.select(rows)).evidence(groups)
        damaged.append(_with_signals(evidence, weighed, corruptions))
    return damaged


def _intruders(passages: Sequence[Passage], rng: np.random.Generator) -> list[list[int]]:
    """For each passage, sentences of other works that are among the nearest to it in meaning."""
    directions = [unit_means(passage.encoded.vectors) for passage in passages]
    everything = np.vstack(directions)
    works = [passage.work for passage in passages]
    owner = np.repeat(works, list(map(len, directions)))
    chosen = []
    for work, own in zip(works, directions, strict=True):
        others = np.flatnonzero(owner != work)
        nearest = others[np.argsort(-(everything @ own.mean(axis=0))[others])[:_NEAREST]]
        chosen.append(rng.permutation(nearest)[:_INTRUDERS].tolist())
    return chosen


def _with_signals(evidence: Evidence, groups: Sequence[str], copies: list[Corruption]) -> Damaged:
    n = len(copies[0].order)
    copies = sorted(copies, key=lambda copy: (len(copy.order) != n, len(copy.order)))
    blocks = [
        Arrangement(evidence, np.array([copy.order for copy in alike])).values(groups)
        for _, alike in groupby(copies, key=lambda copy: len(copy.order))
    ]
    every = evidence.signals(groups).items()
    signals = {name: own for name, own in every if name in blocks[0] and name not in _NOT_TAUGHT}
    vectors = np.hstack([[block[name].mean(axis=1) for name in signals] for block in blocks]).T
    return Damaged(copies, signals, vectors)


def ranked_queries(
    damaged: Sequence[Damaged], source_share: float | None = SOURCE_SHARE, multiple: bool = True
) -> list[Query]:
    """Each text over its own corruptions; and sound texts over others' damaged ones, which keeps
    out of the score whatever cannot be compared across documents."""
    queries, contrasts = [], []
    for each in damaged:
        ranks = np.array([corruption.rank for corruption in each.corruptions])
        contrasts.append(each.vectors[[0, *np.flatnonzero(ranks >= CLEAR)[::3]]])
        ranks = ranks if multiple else np.minimum(ranks, 1)
        queries.append(Query(each.vectors, -ranks, pair_weights(ranks, source_share)))
    for start in range(0, len(damaged) - 1, _TEXTS_COMPARED):
        group = contrasts[start : start + _TEXTS_COMPARED]
        sound = np.concatenate([np.arange(len(vectors)) == 0 for vectors in group])
        queries.append(
            Query(np.vstack(group), 1 * sound, np.full(len(sound), _ACROSS_TEXTS_WEIGHT))
        )
    return queries


def fit_weights(
    queries: Sequence[Query], signals: Mapping[str, Signal], cost: float = COST
) -> dict[str, float]:
    """Signals whose weights come out with the wrong sign are dropped, and the rest fitted again."""
    spread = np.vstack([query.vectors - query.vectors[0] for query in queries]).std(axis=0)
    signs = np.array([signal.sign for signal in signals.values()])
    kept = spread > 0
    while True:
        scale = kept / np.maximum(spread, 1e-9)
        scaled = [query._replace(vectors=query.vectors * scale) for query in queries]
        found = fit_ranker(scaled, cost, tolerance=1e-2)
        if not (wrong := found * signs < 0).any():
            break
        kept &= ~(wrong & (found * signs <= 0.3 * (found * signs).min()))
    return {
        name: float(w) for name, w, used in zip(signals, found * scale, kept, strict=True) if used
    }


def with_floors(weights: Mapping[str, float], signals: Mapping[str, Signal]) -> dict[str, float]:
    """A fault that the encoder mostly covers keeps a small weight, so that it can be named."""
    unit = sum(abs(weights.get(name, 0)) for name in ("follows", "link", "weak link"))
    least = {name: _LEAST_FAULT_WEIGHT for name, signal in signals.items() if signal.sign < 0}
    floors = {
        name: signals[name].sign * max(abs(weights.get(name, 0)), floor * unit)
        for name, floor in (least | _LEAST_WEIGHTS).items()
    }
    fixed = {"new paragraph": _EXCUSED_BY_A_BREAK, "recycled phrases": floors["same phrases"]}
    return {**weights, **floors, **fixed}
