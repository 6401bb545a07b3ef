"""Texts -> their signals, by probes that did not learn from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from recipes.default.damage import Sentences, Variant
from recipes.default.probing import fold_of
from segue.core.arrays import Columns, Floats, arrays_under
from segue.core.evidence import RULES_PREFIX
from segue.models.storage import BUNDLED, read_bundled
from segue.models.weighted.scorer import WeightedScorer
from segue.models.weighted.weights import TABLES, TEXT
from segue.reading.record import Record
from segue.signals.context.group import Context
from segue.signals.context.probes import Probes
from segue.signals.group import Arrangement, Evidence
from segue.signals.pooled import Pooled

READING = {
    "start": "Text:",
    "lead": "That is all.",
    "window": 448,
    "carried": 96,
}
GROUPS = ["context", "pooled", "structure"]
SIGNALS = [name for name in (*Context.signals, *Pooled.signals) if name != "predecessor gain"]
"""A brief reading has no predecessor apart from the context."""


class Contrast(NamedTuple):
    kind: str
    sound: Columns
    """The original, cut to the damaged copy's length."""
    damaged: Columns


def unweighted(name: str, context: Mapping[str, Any], probes: Probes) -> WeightedScorer:
    """The groups of `light` and those of a language model. It keeps the rules' weights that the
    bundled model has, until `recipes.rules.context` fits them again."""
    light, former = read_bundled("light"), read_bundled(name if name in BUNDLED else "default")
    slow = {group: {} for group in GROUPS} | {"context": context}
    settings = {
        "groups": light.settings["groups"] | slow,
        "weights": {TABLES: light.settings["weights"][TEXT], TEXT: {"groups": GROUPS}},
    }
    rules = {RULES_PREFIX + k: a for k, a in arrays_under(RULES_PREFIX, former.arrays).items()}
    arrays = rules | light.arrays | probes.arrays()
    return WeightedScorer(replace(light, settings=settings, arrays=arrays), name)


class Measurer:
    def __init__(self, model: WeightedScorer, held_out: Sequence[Probes]) -> None:
        self.model = model
        self._folds = [model.groups.changed("context", probes=probes) for probes in held_out]

    def evidence(self, record: Record, work: str | None = None) -> Evidence:
        """`work` names the text if the probes were fitted on it."""
        groups = self.model.groups if work is None else self._folds[fold_of(work)]
        return groups.evidence(self.model.annotate([record]), [record])[0]

    def written(self, sentences: Sequence[str], work: str | None = None) -> Columns:
        evidence = self.evidence(Record(sentences=tuple(sentences)), work)
        return Arrangement(evidence, np.arange(len(sentences))[None]).values(GROUPS)

    def contrasts(self, work: str, lesson: Sequence[Variant]) -> list[Contrast]:
        pool = list(dict.fromkeys(s for variant in lesson for s in variant.sentences))
        evidence = self.evidence(Record(sentences=tuple(pool)), work)

        def signals(sentences: Sentences) -> Columns:
            order = np.array([list(map(pool.index, sentences))])
            return Arrangement(evidence, order).values(GROUPS)

        original = lesson[0].sentences
        return [Contrast(k, signals(original[: len(own)]), signals(own)) for k, own, _ in lesson]


def vector(signals: Columns, typical: Mapping[str, float]) -> Floats:
    """What the weights multiply."""
    return np.array([np.nan_to_num(signals[name] - typical[name]).mean() for name in SIGNALS])
