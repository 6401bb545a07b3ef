"""What a larger language model would add: agreement with people, by signals that need no training.

python -m benchmarks.readers --data DIR [--scale 1]

It fetches SmolLM2-1.7B, 3.4 GB, which no bundled model runs on.
"""

import time
from collections.abc import Iterator

import numpy as np
from scipy.stats import zscore

from benchmarks.common import arguments, print_table
from recipes.default.measuring import READING
from recipes.default.rated import read_rated
from segue.annotation.annotator import segment
from segue.core.arrays import Floats
from segue.languages.english import ENGLISH
from segue.pretrained.decoder.language_model import LanguageModel
from segue.pretrained.rows import SMOLLM, SMOLLM_360M, Llama, Pretrained
from segue.reading.record import Record
from segue.signals.context.measures import damped
from segue.signals.context.reading import Reader
from segue.signals.places import plain_places

SMOLLM_1_7B = Pretrained(
    "huggingface",
    "HuggingFaceTB/SmolLM2-1.7B",
    "effd688a12921b4cc83e3312b6feb579f70f9c71",
    {
        "model.safetensors": "1193528982f4ac0c0b707ce36fd7dc03a0ef6f3e1a432deb886dce2e90c300c0",
        "tokenizer.json": SMOLLM.checksums["tokenizer.json"],
    },
    megabytes=3425,
    licence="Apache-2.0",
    architecture=Llama(24, 2048, 32, 32, tapped_layers=(9, 14, 19), rope_base=130_000),
)
SETS = {"openmeva-roc": 30, "cohesentia": 50}
"""How many groups are drawn of each."""
WEIGHTS = (0.30, 0.20, 0.07)
"""Of the standardised signals. They were fitted with the smallest model, on other rated sets."""


def signals(reader: Reader, record: Record) -> Floats:
    """The likelihood of fresh tokens, what the context adds to it, and repetition."""
    tokens = list(map(reader.tokens, segment(record, ENGLISH).texts))
    read = reader.read([(c, None) for c in reader.chains(tokens, plain_places(len(tokens)))])
    fresh, context, alone = np.array(
        [
            r.is_fresh
            @ np.column_stack(
                [r.is_fresh, r.in_context.log_probabilities, r.alone.log_probabilities]
            )
            for r in read
        ]
    ).T
    gain = damped(context - alone)[1:].sum() / max(len(read) - 1, 1)
    repeated = np.mean([r.repeated_share for r in read])
    return np.array([context.sum() / fresh.sum(), gain, -np.sqrt(repeated)])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--scale", type=float, default=1)
    chosen = parser.parse_args()
    sets = {
        name: read_rated(chosen.data, name, round(n * chosen.scale)) for name, n in SETS.items()
    }

    def rows() -> Iterator[list[str]]:
        for row in (SMOLLM, SMOLLM_360M, SMOLLM_1_7B):
            reader = Reader(LanguageModel(row), **READING)
            reader.model.read([(reader.start,)])  # loading is not timed
            start = time.process_time()
            figures = [
                rated.spearman(zscore([signals(reader, r) for r in rated.records]) @ WEIGHTS)
                for rated in sets.values()
            ]
            rate = reader.model.tokens_read / (time.process_time() - start)
            yield [row.name, *(f"{own:.2f}" for own in figures), f"{rate:.0f}"]

    titles = (f"{name} ({len(rated.records)})" for name, rated in sets.items())
    print_table(["Spearman with people", *titles, "tokens a second, a core"], rows())


if __name__ == "__main__":
    main()
