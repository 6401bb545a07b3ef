"""All that the default model learns of a document, in whatever order it is asked about."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.lazy import cached_property
from segue.models.default.places import Place, places_of, plain_places
from segue.models.default.probes import Probes
from segue.models.default.reading import Reader
from segue.models.default.signals import MEASURES, measures, read_signals
from segue.models.light.assessment import LightAssessment
from segue.models.light.evidence import Columns
from segue.models.light.signals import SIGNALS as LIGHT_SIGNALS
from segue.models.light.signals import Arrangement
from segue.pretrained.decoder.run import Chain, Segment
from segue.progress import track

_SENTENCES_AT_ONCE = 12
_LONG_WORK = 50  # batches; about a minute
_SAID_BEFORE = ("same words", "same meaning")
_SAME_ITEM_ABOVE = 0.75
_SHUFFLED_PLACES = 400

Asked = tuple[Chain, Segment | None]


class ContextEvidence:
    """Nothing is read until it is asked for, and only a few numbers are kept of a reading."""

    def __init__(self, light: LightAssessment, reader: Reader, probes: Probes) -> None:
        self.light, self.reader, self.probes = light, reader, probes
        self.document = light.document
        self.tokens = [reader.tokens(text) for text in self.document.texts]
        self._measured: dict[Asked, Floats] = {}

    @cached_property
    def _places(self) -> list[Place]:
        return places_of(self.document)

    def places(self, count: int) -> list[Place]:
        """The structure stays where it is when sentences move. An excerpt has none."""
        return self._places if count == len(self.document) else plain_places(count)

    def signals(self, orders: Ints) -> Columns:
        """Orders by places."""
        places = self.places(orders.shape[1])
        return read_signals(self.measured(orders, places)) | self._light(orders)

    def measured(self, orders: Ints, places: Sequence[Place]) -> Columns:
        asked = [
            each
            for order in orders.tolist()
            for each in self.reader.asked([self.tokens[i] for i in order], places)
        ]
        table = self.measures_of(asked).reshape(*orders.shape, -1)
        return dict(zip(MEASURES, np.moveaxis(table, -1, 0), strict=True))

    def measures_of(self, asked: Sequence[Asked]) -> Floats:
        """A row for each, as `MEASURES` names them."""
        new = [each for each in dict.fromkeys(asked) if each not in self._measured]
        starts = range(0, len(new), _SENTENCES_AT_ONCE)
        doing = "reading (--model light is quicker)" if len(starts) > _LONG_WORK else "reading"
        for start in track(starts, doing) if len(starts) > 1 else starts:
            readings = self.reader.read(batch := new[start : start + _SENTENCES_AT_ONCE])
            rows = map(measures, readings, self.probes.odds(readings))
            self._measured.update(zip(batch, rows, strict=True))
        return np.array([self._measured[each] for each in asked]).reshape(-1, len(MEASURES))

    def _light(self, orders: Ints) -> Columns:
        """The light model's terms in three sums. It judges each pair of sentences by itself."""
        signals = Arrangement(self.light.evidence, orders).signals()
        sums = self._pair_sums(signals)
        sums["pair gain"] = sum(sums.values()) - self._by_chance[: orders.shape[1]]
        said = np.mean([signals[name] for name in _SAID_BEFORE], axis=0)
        if orders.shape[1] == len(self.document):
            is_parallel = np.array(
                [self.document.block_of(i).depth > 0 for i in range(len(said[0]))]
            )
            said = np.where(is_parallel & (said < _SAME_ITEM_ABOVE), 0, said)
        return sums | {"said before": -said}

    def _pair_sums(self, signals: Columns) -> Columns:
        shape = signals["same words"].shape
        sums: Columns = {name: np.zeros(shape) for name in ("pair link", "pair order")}
        for name, weight in self.light.mixture.weights.items():
            if name in signals and LIGHT_SIGNALS[name].group != "repetition":
                sums[light_group(name)] += weight * signals[name]
        return sums

    @cached_property
    def _by_chance(self) -> Floats:
        """Those sums' mean at each place, over shuffles that do not depend on the order given."""
        texts, rng = self.document.texts, np.random.default_rng(0)
        by_content = sorted(range(len(texts)), key=texts.__getitem__)
        count = -(-_SHUFFLED_PLACES // len(texts))
        shuffles = rng.permuted(np.tile(by_content, (count, 1)), axis=1)
        sums = self._pair_sums(Arrangement(self.light.evidence, shuffles).signals())
        return np.sum(list(sums.values()), axis=0).mean(axis=0)


def light_group(name: str) -> str:
    """The signal that one of the light model's counts in."""
    if LIGHT_SIGNALS[name].group == "repetition":
        return "said before"
    return "pair link" if LIGHT_SIGNALS[name].of_link else "pair order"
