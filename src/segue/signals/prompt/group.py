"""The group `prompt`: the chance that a reply answers its prompt, and not some other."""

from collections.abc import Sequence
from itertools import compress
from typing import ClassVar, cast

import numpy as np
from scipy.special import expit

from segue.annotation.normalise import normalise
from segue.core.arrays import Floats
from segue.core.blocks import Kind
from segue.core.document import Document
from segue.core.evidence import Relevance
from segue.pretrained.decoder.language_model import END_OF_TEXT
from segue.pretrained.encoder.network import encoder
from segue.pretrained.word_pieces import split_pieces
from segue.reading.chat import Turn
from segue.signals.context.group import Context
from segue.signals.context.measures import damped
from segue.signals.context.reading import Reading
from segue.signals.group import Evidence, Group
from segue.signals.prompt.turns import (
    budgeted,
    copied,
    copies_request,
    is_beyond_judging,
    latest_question,
)

REPLY_TOKENS, _REPLY_PIECES, _REPLY_CHARACTERS = 64, 128, 1000
_NEUTRAL_TURN = Turn("user", "I see.")
_USUAL_LIKENESS = 0.2  # about midway between a reply and a stranger
_QUOTATION, _UNJUDGED = 0.7, 0.85
"""The least that a reply gets if it mostly quotes its material, as an extract or a correction
does; and if the prompt is beyond judging. Reading cannot tell that these are wrong."""
_ECHO, _AFTER_ECHO = 0.02, 0.5
"""What the request alone gets, and the share that an answer keeps behind a copy of it."""
_EASIEST = -3.5  # nats a token; a blander reply is no better


class Prompt(Group[Relevance]):
    """Settings: the sentence encoder's `row`, a weight for each sign under `signs`, and a `bias`.

    It reads with the language model of `context`. No order changes it, so it has no signals.
    """

    signals: ClassVar = {}

    def read(self, evidence: Evidence) -> Relevance:
        texts, prompt = _shown(evidence.document), evidence.record.prompt
        copies = copied(texts, [turn.text for turn in prompt])
        own = [text for text, is_copy in zip(texts, copies, strict=True) if not is_copy]
        share = sum(map(len, own)) / sum(map(len, texts))
        chance = self._chance(evidence, own) if own else _ECHO
        if copies_request(list(compress(texts, copies)), prompt):
            return Relevance(max(chance * share * _AFTER_ECHO, _ECHO), is_echo=share < 0.5)
        said = [turn.text for turn in prompt if turn.role == "assistant"]
        if share < 0.5 and not any(copied(texts, said)):
            chance = max(chance, _QUOTATION)
        return Relevance(max(chance, _UNJUDGED) if is_beyond_judging(prompt) else chance)

    def _chance(self, evidence: Evidence, texts: Sequence[str]) -> float:
        context = cast(Context, evidence.groups["context"])
        signs = self.signs(context, evidence.record.prompt, texts)
        weighed = (weight * signs[name] for name, weight in self.settings["signs"].items())
        return float(expit(sum(weighed, self.settings["bias"])))

    def signs(
        self, context: Context, prompt: Sequence[Turn], texts: Sequence[str]
    ) -> dict[str, float]:
        """The reply's start is read after the prompt, and after a turn that says nothing."""
        reader, reply = context.reader, normalise(" ".join(texts)[:_REPLY_CHARACTERS])
        turns, own = budgeted(prompt, reader.model.tokens), reader.tokens(reply)[:REPLY_TOKENS]

        def spoken(turn: Turn) -> tuple[int, ...]:
            speaker = "B" if turn.role == "assistant" else "A"
            return reader.model.tokens(f"\n{speaker}:") + reader.tokens(turn.text)

        cue = reader.model.tokens("\nB:")
        chains = [((END_OF_TEXT,), *map(spoken, t), cue, own) for t in (turns, [_NEUTRAL_TURN])]
        after, alone = reader.model.read(chains)
        reading = Reading(chains[0], after, alone, after)
        follows, sense, grammar = context.probes.odds([reading])[0]
        gains = after.log_probabilities - alone.log_probabilities
        asked = turns[latest_question(turns)].text, " ".join(turn.text for turn in turns)
        *before, vector = self._vectors([*asked, reply])
        likeness = max(vector @ each for each in before) - _USUAL_LIKENESS
        return {
            "gain": float(damped(reading.is_new @ gains)),
            # A long reply on the same subject is sure to show it, and a short one is not.
            "likeness": float(likeness * np.log(len(own))),
            "follows": follows,
            "sense": sense,
            "grammar": min(grammar, 0),
            "likelihood": min(float(after.log_probabilities.mean()), _EASIEST),
            "repeated": reading.repeated_share**0.5,
            "length": float(np.log(len(own))),
        }

    def _vectors(self, texts: Sequence[str]) -> list[Floats]:
        pieces, _ = split_pieces(texts, _REPLY_PIECES, self.row)
        means = (encoder(self.row).states(own.tolist())[0].mean(axis=0) for own in pieces)
        return [mean / np.linalg.norm(mean) for mean in means]


def _shown(document: Document) -> list[str]:
    """The sentences, among the headings, code and tables, which may be the answer itself."""
    texts, sentences = [], document.texts
    for at in range(len(document) + 1):
        between = document.blocks_before(at)
        texts += [b.text for b in between if b.kind == Kind.HEADING or b.is_opaque]
        texts += sentences[at : at + 1]
    return texts
