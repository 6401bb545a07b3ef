"""What the parts share: the models, the samples and the way a figure is written."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

import segue
from recipes.default.passages import passages, sources
from segue.core.arrays import Floats
from segue.core.lazy import cached_property
from segue.reading.record import Text

Rows = Iterator[list[object]]
WINDOW, _WINDOWS_A_FILE = 8, 10


@dataclass(frozen=True)
class Run:
    data: Path
    scale: float
    models: Sequence[segue.Model]
    sets: Sequence[str] = ()
    """Of the parts `people` and `orders`, only these rows."""

    def size(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    @cached_property
    def windows(self) -> dict[str, list[list[str]]]:
        """For each file of both test splits, runs of eight sentences."""
        count = self.size(_WINDOWS_A_FILE)
        drawn = {
            file: [p.document.texts for p in islice(passages(own, WINDOW, WINDOW), count)]
            for file, own in sources(self.data, "test").items()
        }
        return {file: own for file, own in drawn.items() if own}

    def prose_windows(self, a_file: int | None = None) -> list[list[str]]:
        """Those of `prose/` alone."""
        files = (f for f in self.windows if (self.data / "prose" / f"{f}.jsonl.gz").exists())
        return [window for file in files for window in self.windows[file][:a_file]]


def scores(model: segue.Model, texts: Iterable[Text]) -> Floats:
    return np.array([result.score for result in model.score_many(texts)], dtype=float)


def mean(values: Sequence[float] | Floats, scale: float = 100, digits: int = 0) -> str:
    """With half the width of a 95% interval."""
    own = scale * np.array(values, dtype=float)
    return f"{own.mean():.{digits}f} ± {1.96 * own.std() / np.sqrt(len(own)):.{digits}f}"
