"""What multiple ranks and each group of signals add to the light model, on development prose.

python -m benchmarks.ablation --data DIR
python -m benchmarks.ablation --data DIR --without-genre narrative   # two short runs; needs PyTorch

The first fits the weights again on the bundled encoder. The second shows what a genre loses when
the encoder has not seen it.
"""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import segue
from benchmarks.common import arguments, print_table, prose_windows, with_parses
from recipes.light.mix import draw_passages, training_passages, untrained
from recipes.prose import read_prose
from segue.annotation.coreference.resolver import Antecedents, bundled_resolver
from segue.core.arrays import TIE
from segue.evaluation.shuffles import Protocol, measure, summarise
from segue.learning.multiple_ranks import Example, Setting, cross_validate
from segue.learning.permutations import permutations_for, with_original
from segue.models.storage import read_bundled
from segue.models.weighted import ranking
from segue.models.weighted.scorer import WeightedScorer
from segue.signals.cohesion import Cohesion
from segue.signals.group import Signal
from segue.signals.repetition import Repetition

PASSAGES_A_FILE, SHORT_RUN_STEPS = 50, 200
KINDS = (
    "shuffle",
    "near swap",
    "moved block",
    "dropped sentence",
    "missing opening",
    "cut-off end",
    "near repeat",
    "intruder",
)


def outcomes(damaged: Sequence[ranking.Damaged], weights: dict[str, float]) -> list[str]:
    """The share of each kind of damage that scores below its original; then the share of pairs of
    damaged texts, of different ranks, that are ranked rightly."""
    wins: dict[str, list[bool]] = {kind: [] for kind in (*KINDS, "graded")}
    for each in damaged:
        totals = each.vectors @ [weights.get(name, 0) for name in each.signals]
        for corruption, total in zip(each.corruptions, totals, strict=True):
            wins.get(corruption.kind, []).append(totals[0] - total > TIE)
        ranks = np.array([corruption.rank for corruption in each.corruptions])[1:]
        wins["graded"] += (totals[1:, None] - totals[1:] > TIE)[ranks[:, None] < ranks].tolist()
    return [f"{100 * np.mean(own):.1f}" for own in wins.values()]


def signal_rows(data: Path) -> Iterator[list[str]]:
    model = WeightedScorer(read_bundled("light"), "light")
    groups = model.groups, list(model.groups)
    train = ranking.damage(model, *groups, training_passages(model, data), seed=0)
    passages = draw_passages(model, read_prose(data, "dev"), PASSAGES_A_FILE, [8])
    dev, signals = ranking.damage(model, *groups, passages, seed=1), train[0].signals

    def row(name: str, queries: list, without: str = "") -> list[str]:
        kept = [_kind(name, signal) not in without for name, signal in signals.items()]
        masked = [query._replace(vectors=query.vectors * kept) for query in queries]
        return [name, *outcomes(dev, ranking.fit_weights(masked, signals))]

    ranked = ranking.ranked_queries(train)
    yield row("all", ranked)
    yield row("two ranks only", ranking.ranked_queries(train, multiple=False))
    yield row("shuffles only", ranking.ranked_queries(list(map(_shuffles, train)), multiple=False))
    for group in ("encoder", "entities", "cues", "repetition"):
        yield row(f"without {group}", ranked, group)
    yield row("encoder alone", ranked, "entities cues repetition")


def _kind(name: str, signal: Signal) -> str:
    if name in Cohesion.signals or name == "near words":
        return "entities" if signal.family == "entities" or name == "near words" else "cues"
    return "repetition" if name in Repetition.signals else "encoder"


def _shuffles(damaged: ranking.Damaged) -> ranking.Damaged:
    kept = [i for i, c in enumerate(damaged.corruptions) if c.kind in ("original", "shuffle")]
    return ranking.Damaged(
        [damaged.corruptions[i] for i in kept], damaged.signals, damaged.vectors[kept]
    )


def pronoun_rows(data: Path) -> Iterator[list[str]]:
    """Whether the coreference resolver, run on each order, adds to the light model's total."""
    model, examples = segue.load("light"), []
    resolver = bundled_resolver(model.language)
    windows = [window for own in prose_windows(data, "dev").values() for window in own]
    for assessment in model.assess_records(with_parses(windows)):
        document = assessment.document
        orders = with_original(permutations_for(document, (), "uniform", 20, 0))
        reading, links = Antecedents(resolver, document).link(orders)
        heads = [s.tokens[m.head].text.lower() for s in document.sentences for m in s.mentions]
        is_pronoun = np.isin(heads, list(model.language.pronouns))[reading.mention]
        reach = np.minimum(reading.position - reading.position[links], 3)
        outcome = np.where(links == np.arange(len(links)), 4, reach)  # 4: unresolved
        counts = np.zeros((len(orders), 5))
        np.add.at(counts, (reading.order, outcome), is_pronoun / len(document))
        examples.append(Example(orders, np.column_stack([assessment.totals(orders), counts])))
    for name, columns in (("light", 1), ("with resolved pronouns", 6)):
        own = [Example(example.orders, example.vectors[:, :columns]) for example in examples]
        yield [name, f"{100 * cross_validate(own, Setting(cost=10)):.1f}"]


def genre_row(data: Path, genre: str, left_out: bool) -> list[str]:
    import torch

    from recipes.light.export import export
    from recipes.light.finetune import finetune

    torch.set_num_threads(1)  # the two runs go side by side
    files = prose_windows(data, "dev")
    windows = with_parses([w for name, own in files.items() if name.startswith(genre) for w in own])
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Path(folder, "encoder.pt")
        network = finetune(data, checkpoint, SHORT_RUN_STEPS, genre if left_out else None)
        export(network, data, Path(folder))
        model = untrained(Path(folder))
        report = summarise(
            measure([segue.Model(model)], windows, Protocol(("discrimination", "ordering")))[0]
        )
    low, high = 100 * np.array(report["intervals"]["discrimination"])
    discrimination = f"{100 * report['discrimination']:.1f} ± {(high - low) / 2:.1f}"
    return ["left out" if left_out else "seen", discrimination, f"{report['tau']:.2f}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--without-genre")
    chosen = parser.parse_args()
    if chosen.without_genre:
        with ProcessPoolExecutor(2) as pool:
            rows = list(
                pool.map(partial(genre_row, chosen.data, chosen.without_genre), (False, True))
            )
        print_table((chosen.without_genre, "discrimination", "tau"), rows)
    else:
        print_table(("weights", *KINDS, "graded"), signal_rows(chosen.data))
        print_table(("model", "discrimination"), pronoun_rows(chosen.data))


if __name__ == "__main__":
    main()
