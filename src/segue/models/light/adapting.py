"""`segue train` on the light model: new heads and new weights, with the encoder left as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

import numpy as np

from segue.annotation.annotator import segment
from segue.batch.skipping import good_results
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.learning.permutations import permutations_for
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.light import mixing
from segue.models.light.assessment import Mixture
from segue.models.light.domain_fitting import FOLDS, fit_domain
from segue.models.light.order_odds import fit_order_weights, order_signals
from segue.models.light.reader import Reader
from segue.models.light.signals import SIGNALS
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.models.storage import ModelState
from segue.progress import track
from segue.reading.record import Record

MOST_SENTENCES, MOST_MIXED_SENTENCES = 40_000, 5_000
"""A larger corpus is sampled: so many sentences fit the heads, and so many their weights."""
COST = 10.0
_LONGEST_PASSAGE = 32
_FEWEST_FOR_HEADS, _FEWEST_FOR_SCALES = 2 * FOLDS, 30
_HALF_TRUST = 8  # with this many passages, new weights count as much as those they start from


def adapt(
    model: Scorer,
    reader: Reader,
    base: Mixture,
    calibration: Calibration,
    records: Sequence[Record],
    options: TrainOptions,
) -> ModelState:
    passages = _passages(model, reader, records, options)
    arrays = {k: v for k, v in model.state.arrays.items() if not k.startswith("domain.")}
    if len(passages) >= _FEWEST_FOR_HEADS:
        texts, works = [p.encoded for p in passages], [p.work for p in passages]
        domain, held_out = fit_domain(reader.heads, texts, works)
        passages = [replace(p, domain=d) for p, d in zip(passages, held_out, strict=True)]
        arrays |= domain.arrays()
    sample = passages[: _how_many([p.document for p in passages], MOST_MIXED_SENTENCES)]
    sample = [
        replace(passage, document=model.annotate([Record(document=passage.document)])[0])
        for passage in track(sample, "parsing")
    ]
    evidences = [reader.evidence(p.document, p.encoded, p.domain) for p in sample]

    damaged = mixing.damage(model, reader, sample, options.seed)
    queries = mixing.ranked_queries(damaged, options.source_share, options.ranks != "standard")
    cost = options.cost or COST
    fitted = mixing.fit_weights(queries, damaged[0].names, cost)
    trust = len(sample) / (len(sample) + _HALF_TRUST)
    start = {n: w for n, w in base.weights.items() if SIGNALS[n].group != "domain"}
    mixture = replace(
        base,
        link_weights={},
        weights=_blend(start, mixing.with_every_cue(fitted), trust),
        order_weights=fit_order_weights(list(map(order_signals, evidences)), base.order_weights),
    )
    if len(sample) >= _FEWEST_FOR_SCALES:
        mixture, calibration = mixing.fit_scales(evidences, mixture, options.seed)

    training = {
        "adapted_from": model.name,
        "texts": len({passage.work for passage in passages}),
        "sentences": sum(len(passage.document) for passage in passages),
        "heads_of_its_own": len(passages) >= _FEWEST_FOR_HEADS,
        "scale_of_its_own": len(sample) >= _FEWEST_FOR_SCALES,
        "cost": cost,
        "seed": options.seed,
    }
    settings = {
        "mixture": asdict(mixture),
        "calibration": asdict(calibration),
        "training": training,
    }
    card = trained_card("The light model, adapted", training)
    return replace(
        model.state,
        kind="default",
        settings=model.state.settings | settings,
        arrays=arrays,
        card=card,
    )


def _passages(
    model: Scorer, reader: Reader, records: Sequence[Record], options: TrainOptions
) -> list[mixing.Passage]:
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
        mixing.Passage(part, reader.encode([part])[0], opens, closes, work, permutations=extra)
        for part, opens, closes, work, extra in track(parts, "encoding")
    ]


def _how_many(documents: Sequence[Document], sentences: int) -> int:
    return int(np.searchsorted(np.cumsum(list(map(len, documents))), sentences)) + 1


def _blend(
    start: Mapping[str, float], fitted: Mapping[str, float], trust: float
) -> dict[str, float]:
    names = [name for name in SIGNALS if name in start or name in fitted]
    return {n: (1 - trust) * start.get(n, 0) + trust * fitted.get(n, 0) for n in names}
