"""`segue train` on sound texts: new heads and new weights, with the networks left as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from segue.annotation.annotator import segment
from segue.batch.skipping import good_results
from segue.core.arrays import Arrays, Floats
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.learning.permutations import permutations_for
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.models.weighted import ranking
from segue.models.weighted.domain_fitting import FOLDS, fit_domain
from segue.models.weighted.groups import Groups
from segue.models.weighted.order_fitting import fit_order_weights
from segue.models.weighted.scales import fit_scales, sound_values
from segue.models.weighted.weights import TABLES, TEXT, Weights
from segue.progress import track
from segue.reading.record import Record

MOST_SENTENCES, MOST_RANKED_SENTENCES = 40_000, 5_000
"""A larger corpus is sampled: so many sentences fit the heads, and so many their weights."""
MOST_EXCERPTS, _EXCERPT = 40, 7
"""The slow groups read only so many excerpts, of so many sentences."""
COST = 10.0
_LONGEST_PASSAGE = 32
_FEWEST_FOR_HEADS, _FEWEST_FOR_SCALES = 2 * FOLDS, 30
_HALF_TRUST = 8  # with this many passages, what they show counts as much as the start


def adapt(
    model: Scorer,
    groups: Groups,
    weights: Mapping[str, Weights],
    records: Sequence[Record],
    options: TrainOptions,
) -> tuple[dict[str, Weights], Arrays, dict[str, Any]]:
    """The new weights and arrays, and the facts of the training."""
    passages = _passages(model, groups, records, options)
    arrays = {k: v for k, v in model.state.arrays.items() if not k.startswith("domain.")}
    if has_heads := len(passages) >= _FEWEST_FOR_HEADS:
        texts, works = [p.encoded for p in passages], [p.work for p in passages]
        domain, held_out = fit_domain(groups.pairs.heads, texts, works)
        passages = [replace(p, domain=d) for p, d in zip(passages, held_out, strict=True)]
        arrays |= domain.arrays()
    count = _how_many([passage.document for passage in passages], MOST_RANKED_SENTENCES)
    sample = [
        replace(passage, document=model.annotate([Record(document=passage.document)])[0])
        for passage in track(passages[:count], "parsing")
    ]
    base = weights.get(TABLES, weights[TEXT])
    quick = _refitted(model, groups, base, sample, options)
    adapted = {TEXT: quick}
    if any(group.is_slow for group in groups.values()):
        excerpts = groups.evidence(_excerpts(sample))
        seen = sound_values(track(excerpts, "measuring what is typical"), weights[TEXT].groups)
        trust = _trust(len(excerpts))
        adapted = {key: _recentred(own, seen, trust, base, quick) for key, own in weights.items()}
        adapted[TABLES] = quick
    facts = {
        "adapted_from": model.name,
        "texts": len({passage.work for passage in passages}),
        "sentences": sum(len(passage.document) for passage in passages),
        "heads_of_its_own": has_heads,
        "scale_of_its_own": len(sample) >= _FEWEST_FOR_SCALES,
        "cost": options.cost or COST,
        "seed": options.seed,
    }
    return adapted, arrays, facts


def _refitted(
    model: Scorer,
    groups: Groups,
    base: Weights,
    sample: Sequence[ranking.Passage],
    options: TrainOptions,
) -> Weights:
    """The quick groups' weights, held the nearer to `base` the fewer the texts."""
    evidences = [passage.evidence(groups) for passage in sample]
    signals = evidences[0].signals(base.groups)
    damaged = ranking.damage(model, groups, base.groups, sample, options.seed)
    queries = ranking.ranked_queries(damaged, options.source_share, options.ranks != "standard")
    fitted = ranking.fit_weights(queries, damaged[0].signals, options.cost or COST)
    fitted, trust = ranking.with_floors(fitted, signals), _trust(len(sample))
    start = {  # without the signals of earlier heads, whose sign is free
        n: w * base.emphasis.get(n, 1) for n, w in base.signals.items() if signals[n].sign
    }
    blended = {n: (1 - trust) * start.get(n, 0) + trust * fitted.get(n, 0) for n in start | fitted}
    order = fit_order_weights(list(map(base.order_signals, evidences)), base.order)
    new = replace(base, signals=blended, emphasis={}, order=order)
    return fit_scales(evidences, new, options.seed) if len(sample) >= _FEWEST_FOR_SCALES else new


def _recentred(
    base: Weights, seen: Mapping[str, Floats], trust: float, before: Weights, after: Weights
) -> Weights:
    """Takes what is typical from the user's texts, and fits in the refitted quick groups."""
    typical = {
        name: old + trust * (float(seen[name].mean()) - old) if len(seen.get(name, ())) else old
        for name, old in base.typical.items()
    }
    signals, low, disorder = dict(base.signals), dict(base.plainly_low), dict(base.disorder)
    # The new heads have seen the texts, so their scale is the one that was cross-validated.
    stretch = after.calibration.gap / before.calibration.gap
    for name in signals.keys() & (old_centres := _centres(before)):
        for values, start in ((typical, base.typical), (low, base.plainly_low)):
            values[name] = _centres(after)[name] + stretch * (start[name] - old_centres[name])
        signals[name] /= stretch
    if "pair gain" in disorder:
        disorder["pair gain"] /= stretch
    return replace(base, typical=typical, signals=signals, plainly_low=low, disorder=disorder)


def _centres(quick: Weights) -> dict[str, float]:
    link, total = quick.typical_link, float(quick.calibration.typical_at(_EXCERPT))
    return {"pair link": link, "pair order": total - link * (1 - 1 / _EXCERPT)}


def _passages(
    model: Scorer, groups: Groups, records: Sequence[Record], options: TrainOptions
) -> list[ranking.Passage]:
    """The texts in a seeded order, long ones in parts, up to the limit on sentences."""

    def read(record: Record) -> tuple[Document, list[list[int]]]:
        document, kind = segment(record, model.language), options.permutations
        if len(document) > _LONGEST_PASSAGE or kind == "auto":
            return document, []
        count, seed = options.n_permutations, options.seed
        return document, permutations_for(document, record.permutations, kind, count, seed).tolist()

    parts = []
    texts = good_results(lambda batch: list(map(read, batch)), records, "finding sentences")
    for work, (document, extra) in enumerate(texts):
        if (n := len(document)) >= 2:
            for rows in np.array_split(np.arange(n), -(-n // _LONGEST_PASSAGE)):
                part = Document(document.sentences[rows[0] : rows[-1] + 1])
                parts.append((part, bool(rows[0] == 0), bool(rows[-1] == n - 1), work, extra))
    if not parts:
        raise SetupError("there is nothing to train on: no usable text has two or more sentences")
    parts = [parts[i] for i in np.random.default_rng(abs(options.seed)).permutation(len(parts))]
    parts = parts[: _how_many([part[0] for part in parts], MOST_SENTENCES)]
    return [
        ranking.Passage(part, groups.encode([part])[0], opens, closes, work, permutations=extra)
        for part, opens, closes, work, extra in track(parts, "encoding")
    ]


def _excerpts(passages: Sequence[ranking.Passage]) -> list[Document]:
    """From the starts of texts, and from further on only where there are few texts."""
    drawn = [(p, at) for p in passages for at in range(0, len(p.document) - 1, _EXCERPT)]
    drawn.sort(key=lambda each: (not each[0].opens, each[1]))
    return [Document(p.document.sentences[at : at + _EXCERPT]) for p, at in drawn[:MOST_EXCERPTS]]


def _how_many(documents: Sequence[Document], sentences: int) -> int:
    return int(np.searchsorted(np.cumsum(list(map(len, documents))), sentences)) + 1


def _trust(passages: int) -> float:
    return passages / (passages + _HALF_TRUST)
