"""The judgement of a text that came with a prompt. Its relevance multiplies the score's odds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np
from scipy.special import expit, logit

from segue.core.arrays import Floats
from segue.core.assessment import Assessment, EmptyAssessment
from segue.core.evidence import Relevance, RuleEvidence
from segue.models.weighted.assessment import WeightedAssessment
from segue.signals.group import Evidence

PROMPT, RELEVANCE = "prompt", "relevance"
_BRIEF_SCORE = 0.78
"""Of a reply with no links to judge. It is below a typical text's, or cutting would pay."""
_FULLY_JUDGED, _FULLY_JUDGED_IN_TALK = 40, 120
"""Words after the first sentence, from which a reply's own links count in full. A turn of talk
answers and then moves on, which models of prose take for a fault."""
_LONGEST_IN_TALK = 60  # words, of any earlier reply


class _Reply(Assessment):
    evidence: Evidence

    @property
    def reason(self) -> str | None:
        return None

    def scaled(self, totals: Floats) -> Floats:
        return self._with_prompt(self._alone(totals), self._relevance().chance)

    def aspects(self) -> Mapping[str, float]:
        return {**super().aspects(), RELEVANCE: self._relevance().chance}

    def costliest_aspect(self) -> str:
        [if_relevant] = self._with_prompt(self._alone(self.totals(self.written)), 1)
        [if_sound] = self._with_prompt(np.array([_BRIEF_SCORE]), self._relevance().chance)
        return RELEVANCE if if_sound <= if_relevant else super().costliest_aspect()

    def for_rules(self) -> RuleEvidence:
        return replace(super().for_rules(), relevance=self._relevance)

    def _alone(self, totals: Floats) -> Floats:
        return super().scaled(totals)  # type: ignore[safe-super]

    def _relevance(self) -> Relevance:
        return cast(Relevance, self.evidence.of(self.evidence.groups[PROMPT]))

    def _with_prompt(self, scores: Floats, chance: float) -> Floats:
        words = sum(len(text.split()) for text in self.document.texts[1:])
        said = [len(t.text.split()) for t in self.evidence.record.prompt if t.role == "assistant"]
        is_talk = said and max(said) <= _LONGEST_IN_TALK
        trust = min(1, words / (_FULLY_JUDGED_IN_TALK if is_talk else _FULLY_JUDGED)) ** 2
        return expit(trust * logit(scores) + (1 - trust) * logit(_BRIEF_SCORE) + np.log(chance))


class Reply(_Reply, WeightedAssessment):
    pass


class OneSentenceReply(_Reply, EmptyAssessment):
    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence.document)
        self.evidence = evidence
