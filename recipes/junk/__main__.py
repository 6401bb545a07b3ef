"""Train the checks for junk of `segue filter`, in about five minutes on one core.

python -m recipes.junk --data DIR

They learn from the training splits of `prose/`, `prose-modern/` and `prose-world/`, and from junk
that is made of them. Each language's cut is set on its development split.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np

from recipes.fast.texts import Corpus, read_corpus, read_world
from recipes.junk.examples import Examples
from recipes.junk.fitting import cuts, measured, network, phrase_weights
from recipes.junk.lexicon import lexicon
from segue.core.arrays import Arrays
from segue.filtering.junk.checks import WEIGHTS, JunkChecks


def trained(world: dict[str, Corpus], dev: dict[str, Corpus]) -> Arrays:
    """The network sees each half of the works through the phrases that the other half gave."""
    weights, rng = lexicon(world), np.random.default_rng(0)
    vocabulary = JunkChecks(weights).vocabulary

    def half(side: int) -> list[Examples]:
        return [
            Examples(
                code, own.where(lambda t: zlib.crc32(t.work.encode()) % 2 == side), vocabulary, rng
            )
            for code, own in world.items()
        ]

    halves = [half(0), half(1)]
    phrases = [phrase_weights(own, vocabulary) for own in halves]
    examples = (
        example
        for own, others in zip(halves, reversed(phrases), strict=True)
        for example in measured(own, JunkChecks(weights | {"phrases": others}))
    )
    weights |= network(*map(np.array, zip(*examples, strict=True)))
    weights["phrases"] = np.mean(phrases, axis=0).round().clip(-127, 127).astype(np.int8)
    return weights | {"cuts": cuts(JunkChecks(weights), dev)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    splits = (read_world(data, own) | {"en": read_corpus(data, own)} for own in ("train", "dev"))
    np.savez_compressed(WEIGHTS, **trained(*splits))


if __name__ == "__main__":
    main()
