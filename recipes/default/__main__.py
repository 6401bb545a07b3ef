"""Train the default model: its probes, its weights, its scales and its odds of orders.

python -m recipes.default --data DIR
python -m recipes.default --data DIR --name large --row HuggingFaceTB/SmolLM2-360M \\
    --rounds 25 --paired 38 --passages 6

The language model reads about 2.5 million tokens, an hour's work for two cores. What it computes is
kept in the cache, so a second run takes about ten minutes.
"""

import argparse
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.bundling import with_weights, write_bundled
from recipes.cache import disk_cache
from recipes.default import bands, probing, relevance, scaling
from recipes.default.damage import REORDERINGS, Variant
from recipes.default.lessons import ROUNDS, lessons
from recipes.default.measuring import (
    GROUPS,
    READING,
    SIGNALS,
    Contrast,
    Measurer,
    unweighted,
    vector,
)
from recipes.default.mixing import Comparisons, fit_weights, rated_pairs
from recipes.default.model_labels import (
    generated_examples,
    generated_work,
    labelled,
    written_lessons,
)
from recipes.default.passages import cut, sources, starts
from segue.core.errors import SegueWarning
from segue.models.weighted.order_fitting import fit_order_weights
from segue.models.weighted.weights import PARTS, TABLES, Weights
from segue.pretrained.decoder.language_model import MOST_TOKENS, language_model
from segue.pretrained.rows import ROWS, SMOLLM
from segue.reading.record import Record
from segue.signals.context.reading import Reader
from segue.signals.group import FLOW, REPETITION, WORDING

Lessons = list[tuple[str, list[Variant]]]
Taught = dict[str, tuple[Lessons, Lessons]]
"""For each source, its lessons, and those whose every pair is read, to learn the odds of orders."""
SHORTLISTS, ALONE = {SMOLLM: 8192}, {SMOLLM: 20}
"""The small model is for speed, and a larger one for accuracy."""
MIXED, ORDERED = 400, 100
"""So many passages of each source are enough for the few weights on top of the probes."""
RATED = 402
"""The weights follow the ratings of the first batches alone. The later generators are fluent in
their worst texts too, and would teach that likelihood hardly counts, against people's ratings."""
START_LENGTHS = (2, 3, 4, 6, 8, 12, 20)
PLAINLY_LOW_SHARE = 0.03
_USUAL_LENGTH = 5  # differences are put as sums over this many sentences
WORTH_OF_A_NAT = 0.45
"""The score damps large gains, to compare texts fairly. Between orders of one text every nat tells,
by this much: the best of a sweep by tau on development stories and passages."""


def examples(taught: Taught) -> Iterator[probing.Example]:
    for source, (own, paired) in taught.items():
        for work, lesson in own:
            yield from probing.examples_of(source, work, lesson)
        for work, lesson in paired:
            yield from probing.pair_examples(source, work, lesson[0].sentences)
    yield from generated_examples()


def fit_mix(measurer: Measurer, taught: Taught) -> Weights:
    prose, written = (
        [each for lesson in taught[source][0][:MIXED] for each in measurer.contrasts(*lesson)]
        for source in ("prose", "written")
    )
    sound = [contrast.sound for contrast in prose if contrast.kind == probing.SOUND]
    seen = {name: np.hstack([signals[name] for signals in sound]) for name in SIGNALS}
    typical = {name: float(np.nanmean(values)) for name, values in seen.items()}

    def margins(contrasts: Sequence[Contrast]) -> np.ndarray:
        return np.array(
            [
                (vector(c.sound, typical) - vector(c.damaged, typical)) * c.sound["follows"].size
                for c in contrasts
                if c.kind != probing.SOUND
            ]
        )

    originals = np.array([vector(signals, typical) for signals in sound])
    shuffles = np.array([vector(c.damaged, typical) for c in prose if c.kind == "shuffle"])
    texts = labelled("generated")[:RATED]
    generated = np.array(
        [vector(measurer.written(t["sentences"], generated_work(t)), typical) for t in texts]
    )
    ratings = np.array([text["rating"] for text in texts])
    sets = [
        Comparisons(margins([c for c in prose if c.kind in REORDERINGS]), 1),
        Comparisons(margins([c for c in prose if c.kind not in REORDERINGS]), 0.3),
        Comparisons(margins(written), 0.3),
        # Sound texts over other texts' shuffles, which keeps genre out of the score.
        Comparisons(_USUAL_LENGTH * np.vstack(originals[:, None] - shuffles), 0.4),
        Comparisons(_USUAL_LENGTH * rated_pairs(generated, ratings, np.zeros(len(texts))), 1),
    ]
    weights = fit_weights(sets, 3 * originals.std(axis=0))
    return Weights(
        GROUPS,
        signals=dict(zip(SIGNALS, weights.tolist(), strict=True)),
        aspects=[FLOW, WORDING, REPETITION],
        merits={"nats": WORTH_OF_A_NAT},
        typical=typical,
        plainly_low={n: float(np.nanquantile(own, PLAINLY_LOW_SHARE)) for n, own in seen.items()},
    )


def fit_orders(measurer: Measurer, taught: Taught) -> dict[str, float]:
    evidences = (
        measurer.evidence(Record(sentences=lesson[0].sentences), work)
        for _, paired in taught.values()
        for work, lesson in paired[:ORDERED]
    )
    quick = measurer.model.weights[TABLES]
    signals = [Weights(GROUPS).order_signals(own, quick.tables(own)) for own in evidences]
    return fit_order_weights(signals, {f"{part}: {TABLES}": 1.0 for part in PARTS})


def fit_scales(measurer: Measurer, weights: Weights, data: Path, passages: int) -> Weights:
    documents = [
        document
        for own in sources(data, "dev").values()
        for document in starts(own, max(1, passages // 8), START_LENGTHS[-1])
    ]
    evidences = [measurer.evidence(Record(document=document)) for document in documents]
    weights = scaling.with_links(weights, evidences)

    def total(record: Record) -> float:
        evidence = measurer.evidence(record)
        return float(weights.totals(evidence, np.arange(len(evidence.document))[None])[0])

    totals = [
        (length, total(Record(document=cut(document, length))))
        for document in documents
        for length in START_LENGTHS
        if length <= len(document)
    ]
    return replace(weights, calibration=scaling.calibration(totals))


def main() -> None:
    rows = {row.name: row for row in ROWS.values()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--name", default="default", help="of the bundled model")
    parser.add_argument("--row", choices=rows, default=SMOLLM.name, help="the language model")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="of 40 passages of prose each")
    parser.add_argument("--paired", type=int, default=100, help="passages whose pairs are read")
    parser.add_argument(
        "--passages", type=int, default=bands.PASSAGES, help="a file, for the scale"
    )
    chosen = parser.parse_args()
    data, name, row = chosen.data, chosen.name, rows[chosen.row]
    warnings.simplefilter("ignore", SegueWarning)
    prose = [
        (passage.source.id, copies) for passage, copies in lessons(data, "train", chosen.rounds)
    ]
    written = written_lessons()
    taught = {"prose": (prose, prose[: chosen.paired]), "written": (written, written[::4])}
    context = {"row": row.pin, "shortlist": SHORTLISTS.get(row), "reading": READING}
    context["brief"] = ALONE.get(row, MOST_TOKENS)
    with disk_cache():
        reader = Reader(language_model(row, SHORTLISTS.get(row)), **READING)
        probes, held_out = probing.fit_probes(list(examples(taught)), reader)
        measurer = Measurer(unweighted(name, context, probes), held_out)
        weights = replace(fit_mix(measurer, taught), order=fit_orders(measurer, taught))
        weights = fit_scales(measurer, weights, data, chosen.passages)
    state = with_weights(measurer.model.state, text=weights)
    card = Path(__file__).with_name(f"{name}-card.md").read_text(encoding="utf-8")
    write_bundled(replace(state, card=card), name, "light" if name == "default" else "default")
    bands.refit(data, name, chosen.passages)
    relevance.refit(data, name)


if __name__ == "__main__":
    main()
