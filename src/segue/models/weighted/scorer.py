"""The one scorer of every model that is groups of signals and their weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from segue.annotation.language_check import is_gibberish, labelled
from segue.core.arrays import Floats, arrays_under
from segue.core.assessment import Assessment, EmptyAssessment
from segue.core.document import Document
from segue.core.errors import SetupError, damaged
from segue.core.evidence import INFERENCE_HEADS, RULES_PREFIX
from segue.models.cards import trained_card
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.models.storage import ModelState
from segue.models.weighted.adapting import adapt
from segue.models.weighted.assessment import WeightedAssessment
from segue.models.weighted.groups import Groups
from segue.models.weighted.reply import PROMPT, OneSentenceReply, Reply
from segue.models.weighted.reweighing import reweigh
from segue.models.weighted.weights import TABLES, TEXT, Weights
from segue.pretrained.rows import NLI, Pretrained
from segue.reading.record import Record
from segue.signals.group import Evidence
from segue.signals.source import Source


class WeightedScorer(Scorer):
    uses_onnx = True

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self.groups = Groups.of(state)
        self.weights = {key: Weights.of(own) for key, own in state.settings["weights"].items()}
        for weights in (self.weights[TEXT], *self.weights.values()):
            known = {signal for group in weights.groups for signal in self.groups[group].signals}
            if unknown := sorted(weights.signals.keys() - known):
                raise damaged(name, f"none of its groups has the signal {unknown[0]!r}")
        self.needs_parse = any(group.needs_parse for group in self.groups.values())
        self.reads_source = "source" in self.weights
        self._fields = [key for key in self.weights if key not in (TABLES, TEXT)]
        if unknown := [key for key in self._fields if key not in Record.__annotations__]:
            raise damaged(name, f"a record has no field {unknown[0]!r}")
        self._rows = [group.row for group in self.groups.values() if "row" in group.settings]
        is_slow = any(group.is_slow for group in self.groups.values())
        self._quick = self.weights[TABLES] if is_slow else None
        self._rule_weights = arrays_under(RULES_PREFIX, state.arrays)

    def segment(self, record: Record) -> Document:
        document = super().segment(record)
        is_in_doubt = self.language.covers and not (document.refusal or record.language)
        if is_in_doubt and is_gibberish(" ".join(document.texts), self.groups.pairs.row):
            return labelled(document, None, self.language, None)
        return document

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        return list(map(self._judge, self.groups.evidence(documents, records)))

    def _judge(self, evidence: Evidence) -> Assessment:
        is_reply = PROMPT in self.groups and evidence.record.prompt and evidence.document
        if len(evidence.document) < 2:
            return OneSentenceReply(evidence) if is_reply else EmptyAssessment(evidence.document)
        keys, kind = [self._key([evidence.record])], Reply if is_reply else WeightedAssessment
        if keys == ["source"] and cast(Source, self.groups["source"]).is_foreign(evidence):
            keys.append(TEXT)  # the lower counts, so a foreign source never gains
        judged = [kind(evidence, self.weights[k], self._quick, self._rule_weights) for k in keys]
        return min(judged, key=lambda own: own.scores(own.written)) if keys[1:] else judged[0]

    @property
    def pretrained(self) -> list[Pretrained]:
        for_rules = [NLI] * (INFERENCE_HEADS in self._rule_weights)
        return [*super().pretrained, *dict.fromkeys(self._rows), *for_rules]

    @property
    def embed(self) -> Callable[[Sequence[str]], Floats]:
        return lambda texts: np.hsplit(self.groups.pairs.encoder.encode(texts).vectors, 2)[1]

    def signature(self, record: Record) -> str:
        given = (f"|{key}:{'yes' if _has(record, key) else 'no'}" for key in self._fields)
        prompt = "|prompt:yes" if PROMPT in self.groups and record.prompt else ""
        return super().signature(record) + "".join(given) + prompt

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        options.refuse_grid_options()
        if options.signal(records) != "orders":
            key, arrays, how = self._key(records), self.state.arrays, "fitted to judgements"
            fitted, facts = reweigh(self, self.groups, self.weights[key], records, options)
            weights = self.weights | {key: fitted}
        elif options.metric or options.ranks not in (None, "standard"):
            raise SetupError(
                "this model ranks kinds of damage, with no metric or strata; add --model grid"
            )
        else:
            how = "adapted"
            weights, arrays, facts = adapt(self, self.groups, self.weights, records, options)
        stored = {"weights": {key: own.stored() for key, own in weights.items()}, "training": facts}
        card = trained_card(f"The {self.name} model, {how}", facts)
        return replace(self.state, settings=self.settings | stored, arrays=arrays, card=card)

    def _key(self, records: Sequence[Record]) -> str:
        """Of the weights for the first field that all the records have."""
        return next((key for key in self._fields if all(_has(r, key) for r in records)), TEXT)


def _has(record: Record, field: str) -> bool:
    value = getattr(record, field)
    return bool(value.strip() if isinstance(value, str) else value)
