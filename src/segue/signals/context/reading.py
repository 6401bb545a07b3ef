"""Has the language model read each sentence in context, alone, and after one other.

A *brief* reading leaves out the last, and reads only the sentence's first tokens alone.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from segue.annotation.normalise import normalise
from segue.core.arrays import Floats
from segue.pretrained.decoder.language_model import END_OF_TEXT, LanguageModel
from segue.pretrained.decoder.run import OPENING_TOKENS, Chain, Prediction, Segment
from segue.signals.places import Joint, Place

_LONE_I = re.compile(r"(?<![^ ])i(?=[ '])")

Asked = tuple[Chain, Segment | None]
"""What is read up to a sentence, with the sentence that this one continues."""


@dataclass(frozen=True)
class Reading:
    """Of one sentence in one place."""

    chain: Chain
    in_context: Prediction
    alone: Prediction
    after_parent: Prediction
    """At least its opening tokens, after nothing but the sentence that it continues. A brief
    reading has `in_context` here again."""

    @property
    def is_new(self) -> Floats:
        """1 for each token that was not read before. Copying is easy, and no merit."""
        return 1 - self._is_repeated(1)

    @property
    def is_fresh(self) -> Floats:
        """0 for each token that goes on as the context already did after the token before it.
        To name a thing again is cohesion, and to carry a phrase on is only copying."""
        return 1 - self._is_repeated(2)

    @property
    def repeated_share(self) -> float:
        """Of its runs of three tokens, those that were read before."""
        return float(self._is_repeated(3).sum() / max(len(self.chain[-1]) - 2, 1))

    def _is_repeated(self, size: int) -> Floats:
        def runs(tokens: Segment) -> Iterator[Segment]:
            return zip(*(tokens[start:] for start in range(size)), strict=False)

        seen = {run for segment in self.chain[1:-1] for run in runs(segment)}
        repeated = np.zeros(len(self.chain[-1]))
        for last, run in enumerate(runs(self.chain[-1]), start=size - 1):
            repeated[last] = run in seen
            seen.add(run)
        return repeated


class Reader:
    def __init__(
        self, model: LanguageModel, start: str, lead: str, window: int, carried: int
    ) -> None:
        """A text is read after `start`, and a sentence alone after the neutral `lead`. So every
        sentence follows a space, and has the same tokens wherever it stands. Past `window` tokens
        the reading starts afresh: from the last two sentences, if they fit in `carried` tokens."""
        self.model, self.window, self.carried = model, window, carried
        self.start = (END_OF_TEXT, *model.tokens(start))
        self.lead = (END_OF_TEXT, *model.tokens(lead))

    def tokens(self, sentence: str) -> Segment:
        text = normalise(sentence)
        if text.islower():  # or the context would earn credit for telling that case was lost
            text = _LONE_I.sub("I", text[0].upper() + text[1:])
        return self.model.clipped(f" {text}")

    def chains(self, sentences: Sequence[Segment], places: Sequence[Place]) -> Iterator[Chain]:
        """For each sentence, all that is read before it, and then itself."""
        chains: list[Chain] = []
        for sentence, place in zip(sentences, places, strict=True):
            before = chains[place.parent][1:] if place.parent >= 0 else ()
            own = (self.model.clipped(place.cue), sentence) if place.cue else (sentence,)
            if place.joint == Joint.HEADING:
                before = before[-1:]
            elif sum(map(len, before + own)) > self.window:
                before = before[-2:] if sum(map(len, before[-2:])) <= self.carried else before[-1:]
            chains.append((self.start, *before, *own))
            yield chains[-1]

    def read(self, asked: Sequence[Asked], brief: int | None = None) -> list[Reading]:
        """`brief` is how many tokens a brief reading takes alone."""
        ways = [
            (chain, (self.lead, chain[-1][:brief]), chain)
            if brief
            else (chain, (self.lead, chain[-1]), self._after_parent(chain, parent))
            for chain, parent in asked
        ]
        read = self.model.read([chain for three in ways for chain in three])
        return [Reading(three[0], *read[3 * at : 3 * at + 3]) for at, three in enumerate(ways)]

    def _after_parent(self, chain: Chain, parent: Segment | None) -> Chain:
        if parent is None:
            return (self.lead, chain[-1])
        if chain[:-1] == (self.lead, parent):
            return chain
        return (self.lead, parent, chain[-1][:OPENING_TOKENS])

    def asked(self, sentences: Sequence[Segment], places: Sequence[Place]) -> list[Asked]:
        parents = [sentences[place.parent] if place.parent >= 0 else None for place in places]
        return list(zip(self.chains(sentences, places), parents, strict=True))
