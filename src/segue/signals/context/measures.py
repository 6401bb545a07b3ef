"""The few numbers that are kept of each reading, and what the score and the rules make of them."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Columns, Floats, Ints, softplus
from segue.core.evidence import Passage
from segue.core.lazy import cached_property
from segue.pretrained.decoder.run import OPENING_TOKENS
from segue.progress import track
from segue.signals.context.probes import PROBES, Probes
from segue.signals.context.reading import Asked, Reader, Reading
from segue.signals.places import Place

_GAINS = ("nats", "gain", "opening gain")
_MEASURES = (*_GAINS, "log probability", "tokens", "surprise", "repeated", *PROBES)
_GAIN_UNIT = 4.0  # nats; beyond a few, more gain means a longer sentence and no better link
_TYPICAL_TOKEN = -3.5
_EASIEST, _RAREST = -2.5, -14.0
"""In nats. A sentence that is easier to predict than the first earns no more, which keeps bland and
machine-made text from winning; and a name or a technical word costs no more than the second."""
_SENTENCES_AT_ONCE = 12
_LONG_WORK = 50  # batches; about a minute


class Measurements:
    """Of one document, in whatever order it is asked about. The rules know it as `Context`."""

    def __init__(
        self,
        reader: Reader,
        probes: Probes,
        brief: int | None,
        texts: Sequence[str],
        places: Sequence[Place],
    ) -> None:
        self.reader, self.probes, self.brief, self.places = reader, probes, brief, places
        self.tokens = list(map(reader.tokens, texts))
        self._known: dict[int | None, dict[Asked, Floats]] = {None: {}, brief: {}}

    def of(self, asked: Sequence[Asked], thoroughly: bool) -> Columns:
        """A score reads every sentence, so briefly. Rules and ordering weigh a few links."""
        brief = None if thoroughly else self.brief
        known = self._known[brief]
        new = [each for each in dict.fromkeys(asked) if each not in known]
        starts = range(0, len(new), _SENTENCES_AT_ONCE)
        doing = "reading (--model light is quicker)" if len(starts) > _LONG_WORK else "reading"
        for start in track(starts, doing) if len(starts) > 1 else starts:
            readings = self.reader.read(batch := new[start : start + _SENTENCES_AT_ONCE], brief)
            rows = map(_measured, readings, self.probes.odds(readings))
            known.update(zip(batch, rows, strict=True))
        table = np.array([known[each] for each in asked]).reshape(-1, len(_MEASURES))
        return dict(zip(_MEASURES, table.T, strict=True))

    def in_orders(self, orders: Ints, places: Sequence[Place], thoroughly: bool = False) -> Columns:
        """Orders by places."""
        texts = ([self.tokens[index] for index in order] for order in orders.tolist())
        asked = [each for text in texts for each in self.reader.asked(text, places)]
        return {n: own.reshape(orders.shape) for n, own in self.of(asked, thoroughly).items()}

    def written(self, sentences: Sequence[int]) -> Columns:
        return self._signs([self._as_written[index] for index in sentences], thoroughly=False)

    def links(self, passages: Sequence[Passage]) -> Columns:
        asked: list[Asked] = []
        for passage in passages:
            *before, own = map(self.reader.tokens, passage)
            # After the neutral lead, a first sentence is also its own reading alone.
            start = self.reader.lead if before else self.reader.start
            asked.append(((start, *before, own), before[-1] if before else None))
        return self._signs(asked, thoroughly=True)

    def log_probabilities(self, passages: Sequence[Passage]) -> Floats:
        model, lead = self.reader.model, self.reader.lead
        chains = [(lead, *(model.clipped(f" {piece}") for piece in own)) for own in passages]
        return np.array([read.log_probabilities.sum() for read in model.read(chains)], float)

    def _signs(self, asked: Sequence[Asked], thoroughly: bool) -> Columns:
        """What the rules weigh of single sentences. One that continues nothing has no link."""
        measured = self.of(asked, thoroughly)
        has_link = np.array([parent is not None for _, parent in asked])
        gain = damped(measured["gain"])
        return {
            "nats": measured["nats"],
            "first": 1.0 - has_link,
            "opens": gain * (1 - has_link),
            "gain": gain * has_link,
            "opening gain": damped(measured["opening gain"]) * has_link,
            "follows": measured["follows"] * has_link,
            "sense": measured["sense"] * has_link,
            "grammar": measured["grammar"],
            "likelihood": measured["log probability"] / measured["tokens"],
            "surprise": measured["surprise"] / np.sqrt(measured["tokens"]),
        }

    @cached_property
    def _as_written(self) -> list[Asked]:
        return self.reader.asked(self.tokens, self.places)


def signals_of(measured: Columns) -> Columns:
    """From measures of orders by places. A sentence's wording counts by its length."""
    tokens = measured["tokens"]
    ease = _capped(measured["log probability"] / tokens, _EASIEST, softness=0.5)
    return {
        "context gain": damped(measured["gain"]),
        "predecessor gain": damped(measured["opening gain"]),
        "follows": _capped(measured["follows"], 1),
        "sense": _capped(measured["sense"], 1.5),
        "likelihood": tokens / tokens.mean(axis=-1, keepdims=True) * (ease - _TYPICAL_TOKEN),
        "grammar": _capped(measured["grammar"], 0),
        "repeated phrases": -np.sqrt(measured["repeated"]),
    }


def _measured(reading: Reading, odds: Floats) -> Floats:
    """As `_MEASURES` names them. Only fresh tokens count.

    `gain` is over the tokens that were also read alone. `nats` adds the rest as they were read, and
    so serves only to compare orders, in which their reading alone would cancel out.
    """
    fresh, read = reading.is_fresh, reading.in_context.log_probabilities
    alone = reading.alone.log_probabilities
    opening = reading.after_parent.log_probabilities[:OPENING_TOKENS]
    return np.array(
        [
            fresh @ read - fresh[: len(alone)] @ alone,
            fresh[: len(alone)] @ (read[: len(alone)] - alone),
            fresh[: len(opening)] @ (opening - alone[: len(opening)]),
            fresh @ np.maximum(read, _RAREST),
            fresh.sum(),
            fresh @ (read - reading.in_context.expected),
            reading.repeated_share,
            *odds,
        ]
    )


def damped(gains: Floats) -> Floats:
    return np.arcsinh(gains / _GAIN_UNIT)


def _capped(values: Floats, top: float, softness: float = 1) -> Floats:
    """Softly, so that two orders never tie."""
    return top - softness * softplus((top - values) / softness)
