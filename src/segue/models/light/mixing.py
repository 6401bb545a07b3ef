"""Learns the signals' weights from multiple ranks of damage, and sets the scales that users see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from segue.core.arrays import Floats
from segue.core.assessment import Assessment
from segue.core.document import Document, Sentence
from segue.learning.corruptions import CLEAR, SHUFFLED, Corruption, Pool, corrupt, near_copy
from segue.learning.multiple_ranks import SOURCE_SHARE
from segue.learning.ranker import Query, fit_ranker
from segue.learning.ranks import pair_weights
from segue.models.calibration import Calibration
from segue.models.light.assessment import LightAssessment, Mixture, handicap
from segue.models.light.domain import DomainHeads
from segue.models.light.encoder import Encoded
from segue.models.light.evidence import Evidence
from segue.models.light.heads import unit_means
from segue.models.light.reader import Reader
from segue.models.light.signals import SIGNALS, Arrangement
from segue.models.link_scale import fit_link_scale
from segue.models.scorer import Scorer
from segue.ordering.moves import moves_within
from segue.progress import track
from segue.reading.record import Record

COST = 1.0
SHUFFLES = 20
SUGGESTION_SHARE = 0.15
"""Of sound prose, this share of excerpts gets a move."""
_INTRUDERS, _NEAREST = 3, 30
_TEXTS_COMPARED, _ACROSS_TEXTS_WEIGHT = 8, 0.04
# In units of the weight of the encoder's link terms. Few training texts have a real ending, the
# near copies keep their wording and the intruders their topic, so the ranker undervalues these.
_LEAST_WEIGHTS, _LEAST_FAULT_WEIGHT = (
    {"closes": 0.3, "same meaning": 4.0, "same words": 2.0, "stranger": 2.0},
    0.05,
)
_EXCUSED_BY_A_BREAK = 0.7
_EXCERPT = 8
_PREFIXES = (2, 3, 4, 6, 8, 12, 16, 24, 48, 96, 192)
_FEWEST_TO_MEASURE = 10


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


@dataclass(frozen=True)
class Damaged:
    corruptions: list[Corruption]
    names: list[str]
    vectors: Floats


def damage(model: Scorer, reader: Reader, passages: Sequence[Passage], seed: int) -> list[Damaged]:
    """Each passage's ranked corruptions, with their signals."""
    rng = np.random.default_rng(abs(seed))
    originals = [rng.choice(len(passage.document), 2, replace=False) for passage in passages]
    copies = [
        Record(sentences=(near_copy(p.document.texts[one], p.document.texts[other], rng),))
        for p, (one, other) in zip(passages, originals, strict=True)
    ]
    echoes = model.annotate(copies)
    sentences = [sentence for passage in passages for sentence in passage.document.sentences]
    sentences += [echo.sentences[0] for echo in echoes]
    encoded = Encoded.joined([*(passage.encoded for passage in passages), *reader.encode(echoes)])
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
        evidence = reader.evidence(
            _pooled(passage, [sentences[row] for row in rows[n:]]),
            encoded.select(rows),
            passage.domain,
        )
        damaged.append(_with_signals(evidence, corruptions))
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


def _pooled(passage: Passage, extra: list[Sentence]) -> Document:
    own = passage.document.sentences
    return Document((*own, *(replace(sentence, paragraph=own[-1].paragraph) for sentence in extra)))


def _with_signals(evidence: Evidence, corruptions: list[Corruption]) -> Damaged:
    n = len(corruptions[0].order)
    corruptions = sorted(corruptions, key=lambda c: (len(c.order) != n, len(c.order)))
    blocks = [
        Arrangement(evidence, np.array([corruption.order for corruption in group])).signals()
        for _, group in groupby(corruptions, key=lambda corruption: len(corruption.order))
    ]
    vectors = np.hstack([[values.mean(axis=1) for values in block.values()] for block in blocks]).T
    return Damaged(corruptions, list(blocks[0]), vectors)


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
    queries: Sequence[Query], names: Sequence[str], cost: float = COST, without: Sequence[str] = ()
) -> dict[str, float]:
    """Signals whose weights come out with the wrong sign are dropped, and the rest fitted again."""
    spread = np.vstack([query.vectors - query.vectors[0] for query in queries]).std(axis=0)
    signs = np.array([SIGNALS[name].sign for name in names])
    kept = (spread > 0) & ~np.isin(names, without)
    while True:
        scale = kept / np.maximum(spread, 1e-9)
        scaled = [query._replace(vectors=query.vectors * scale) for query in queries]
        found = fit_ranker(scaled, cost, tolerance=1e-2)
        if not (wrong := found * signs < 0).any():
            break
        kept &= ~(wrong & (found * signs <= 0.3 * (found * signs).min()))
    return {
        name: float(w) for name, w, used in zip(names, found * scale, kept, strict=True) if used
    }


def with_every_cue(weights: Mapping[str, float]) -> dict[str, float]:
    """A cue that the encoder mostly covers keeps a small weight, so that it can still be named."""
    unit = sum(abs(weights.get(name, 0)) for name in ("follows", "link", "weak link"))
    least = {name: _LEAST_FAULT_WEIGHT for name, signal in SIGNALS.items() if signal.sign < 0}
    floors = {
        name: SIGNALS[name].sign * max(abs(weights.get(name, 0)), floor * unit)
        for name, floor in (least | _LEAST_WEIGHTS).items()
    }
    fixed = {"new paragraph": _EXCUSED_BY_A_BREAK, "recycled phrases": floors["same phrases"]}
    return {**weights, **floors, **fixed}


def fit_scales(
    evidences: Sequence[Evidence], mixture: Mixture, seed: int = 0
) -> tuple[Mixture, Calibration]:
    """From texts that the weights have not seen: the score's scale, the links', and the moves'."""
    unbroken = replace(mixture, weights={**mixture.weights, "new paragraph": 0.0})
    links = [LightAssessment(e, unbroken, Calibration()).link_values() for e in evidences]
    typical, slope = fit_link_scale(np.concatenate(links))
    mixture = replace(mixture, link_slope=slope, typical_link=typical)
    assessments = [LightAssessment(evidence, mixture, Calibration()) for evidence in evidences]

    rng = np.random.default_rng(abs(seed))
    gains = [gain for a in track(assessments, "trying moves") for gain in _chance_gains(a, rng)]
    if len(gains) >= _FEWEST_TO_MEASURE:
        least = max(float(np.quantile(gains, 1 - SUGGESTION_SHARE)), mixture.least_move_gain / 2)
        mixture = replace(mixture, least_move_gain=least)
    return mixture, _calibration(assessments, rng)


def _chance_gains(assessment: Assessment, rng: np.random.Generator) -> list[float]:
    """What the best move gains, after its handicap, in one or two excerpts of a sound text."""
    moves = moves_within(_EXCERPT)
    orders = np.array([range(_EXCERPT), *(move.apply(_EXCERPT) for move in moves)])
    hurdles = 1 + np.array(list(map(handicap, moves)))
    starts = _EXCERPT * rng.permutation(len(assessment.document) // _EXCERPT)[:2]
    totals = (assessment.totals(orders + start) * _EXCERPT for start in starts)
    return [float(np.max((own[1:] - own[0]) / hurdles)) for own in totals]


def _calibration(assessments: Sequence[Assessment], rng: np.random.Generator) -> Calibration:
    """Each text's start is measured at every length that it reaches, and a smooth curve is drawn
    through the medians."""
    at_length: dict[int, list[float]] = {length: [] for length in _PREFIXES}
    samples = []
    for assessment in track(assessments, "calibrating"):
        n = len(assessment.document)
        samples.append([n, *assessment.totals(np.array([np.arange(n), rng.permutation(n)]))])
        if n >= 2 * _EXCERPT:  # people score passages too, which have no opening to help them
            for start in rng.integers(1, n - _EXCERPT + 1, size=2):
                orders = start + np.array([np.arange(_EXCERPT), rng.permutation(_EXCERPT)])
                samples.append([_EXCERPT, *assessment.totals(orders)])
        for length in (length for length in _PREFIXES if length <= n):
            at_length[length].append(assessment.totals(np.arange(length)[None])[0])
    knots = np.array([n for n, own in at_length.items() if len(own) >= _FEWEST_TO_MEASURE])
    medians = np.array([np.median(at_length[n]) for n in knots])
    trust = np.array([len(at_length[n]) for n in knots]) ** 0.25
    shapes = np.column_stack([np.ones(len(knots)), 1 / knots, np.log(knots)])
    curve = shapes @ np.linalg.lstsq(shapes * trust[:, None], medians * trust)[0]
    sizes, real, shuffled = np.array(samples).T
    drift = np.interp(np.log(sizes), np.log(knots), curve)
    level = Calibration.fit(np.ones(len(sizes)), real - drift, shuffled - drift)
    return Calibration(knots.tolist(), (curve + level.typical[0]).tolist(), level.gap)
