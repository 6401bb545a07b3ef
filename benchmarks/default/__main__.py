"""The default model's figures, with `light` and a text's length beside them.

python -m benchmarks.default --data DIR [--parts people pairs ...] [--scale 1] [--model large]

Large sets are sampled, and `--scale` multiplies the samples. At 1 the language model reads about
1.3 million tokens, which are kept in the cache.
The parts `machine` and `integers` need PyTorch and transformers.
"""

import warnings
from contextlib import nullcontext

import segue
from benchmarks.common import arguments, print_table
from benchmarks.default import behaviour, orders, people, replies, speed
from benchmarks.default.run import Run
from recipes.cache import disk_cache

PARTS = {
    "people": (("Spearman with people", "texts", "MODEL", "PEER", "length"), people.ratings),
    "summary": (("SummEval, cross-validated", "texts", "summary"), people.summaries),
    "replies": (("Spearman with people", "replies", "MODEL", "PEER", "length"), replies.ratings),
    "prompts": (("an answer, %", "answers", "MODEL"), replies.prompts),
    "pairs": (("the better text wins, %", "pairs", "MODEL", "PEER", "longer"), people.pairs),
    "shuffles": (("the original wins, %", "texts", "MODEL", "PEER"), orders.shuffles),
    "orders": (("Kendall's tau", "texts", "MODEL", "PEER"), orders.taus),
    "bands": (("called disjointed, %", "texts", "MODEL", "PEER"), behaviour.bands),
    "length": (("by length", "texts", "MODEL", "PEER"), behaviour.lengths),
    "junk": (("below 95% of real texts, %", "texts", "MODEL", "PEER"), behaviour.junk),
    "machine": (("beats the real text, %", "texts", "MODEL", "PEER"), behaviour.continuations),
    "speed": (("speed and memory", "measured"), speed.rows),
    "integers": (("what the integers give and cost", "measured"), speed.integers),
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--model", default="default")
    parser.add_argument("--beside", default="light", help="the model in the second column")
    parser.add_argument("--sets", nargs="+", default=(), help="rows of `people` and `orders`")
    parser.add_argument("--scale", type=float, default=1)
    chosen = parser.parse_args()
    warnings.simplefilter("ignore", segue.SegueWarning)
    run = Run(
        chosen.data,
        chosen.scale,
        [segue.load(chosen.model), segue.load(chosen.beside)],
        chosen.sets,
    )
    names = {"MODEL": chosen.model, "PEER": chosen.beside}
    for part in chosen.parts:
        header, rows = PARTS[part]
        with nullcontext() if part in ("speed", "integers") else disk_cache():
            print_table([names.get(title, title) for title in header], rows(run))


if __name__ == "__main__":
    main()
