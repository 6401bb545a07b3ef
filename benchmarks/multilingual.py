"""The multilingual model on windows of eight sentences, in each language, and against people.

python -m benchmarks.multilingual --data DIR [--parts windows people translations german speed]
"""

import gzip
import json
import resource
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import kendalltau, spearmanr

import segue
from benchmarks.common import arguments, print_table
from recipes.cache import disk_cache
from recipes.multilingual.texts import WORLD, read_world
from recipes.prose import Split, windows_of
from recipes.rules.documents import count_words
from segue.core.assessment import Assessment
from segue.core.results import UNEVEN_FROM
from segue.diagnosis.draft import Draft
from segue.diagnosis.rules import named_rules
from segue.diagnosis.strays import INTRUDERS
from segue.model import Model
from segue.reading.record import Record

SIZE, SHUFFLES = 8, 20
RATED = ("discotex", "basse-es", "basse-eu")


def windows(data: Path, split: Split, code: str, count: int) -> list[Record]:
    drawn = windows_of(read_world(data, split, code), SIZE, count)
    return [Record(sentences=tuple(s.text for s in own), language=code) for own in drawn]


def discrimination(assessment: Assessment, rng: np.random.Generator) -> float:
    n = len(assessment.document)
    totals = assessment.totals(np.array([range(n), *(rng.permutation(n) for _ in range(SHUFFLES))]))
    return 100 * float(np.mean(totals[1:] < totals[0]))


def off_topic_odds(model: Model, record: Record) -> np.ndarray:
    """The rule's log odds for each sentence, below its threshold too."""
    odds = np.full(len(record.sentences), -np.inf)
    for spot, own in INTRUDERS.proposed(
        Draft(model.assess_records([record])[0], record), -np.inf, 1
    ):
        odds[spot.sentence] = own
    return odds


def by_language(model: Model, data: Path, split: Split, count: int) -> Iterator[list[str]]:
    rng, rules, rows = np.random.default_rng(0), named_rules(["default"]), []
    sound, planted, all_words = [], [], 0
    for code in [*WORLD, "en"]:
        records, measured = windows(data, split, code, count), []
        for number, record in enumerate(records):
            [assessment] = model.assess_records([record])
            score = assessment.scores(assessment.written)[0]
            shuffled = assessment.scores(rng.permutation(SIZE)[None])[0]
            order = model.order(record).order
            # From a window half the split away, so of another text but often of the same genre.
            stranger = records[(number + len(records) // 2) % len(records)].sentences[SIZE // 2]
            at, own = rng.integers(1, SIZE), record.sentences
            damaged = replace(record, sentences=(*own[:at], stranger, *own[at:]))
            found = [f.sentence for f in model.findings(damaged, ["off-topic"])]
            if code != "en":
                sound += off_topic_odds(model, record).tolist()
                planted.append(off_topic_odds(model, damaged)[at])
            measured.append(
                [
                    discrimination(assessment, rng),
                    kendalltau(order, range(SIZE)).statistic,
                    score,
                    shuffled,
                    100 * (score < UNEVEN_FROM),
                    100 * (at in found),
                    len(model.findings(record, rules)),
                ]
            )
        words = sum(count_words(text) for record in records for text in record.sentences)
        row = np.mean(measured, axis=0)
        row[2:4] = np.median(measured, axis=0)[2:4]
        row[-1] *= 1000 * len(records) / words
        if code != "en":
            rows.append(row)
            all_words += words
        yield [code, str(len(records)), *_formatted(row)]
    yield ["mean, without English", "", *_formatted(np.mean(rows, axis=0))]
    cut = np.sort(sound)[-1 - all_words // 1000]
    print(f"\nintruders at 1 false finding in 1,000 words: {np.mean(np.array(planted) > cut):.0%}")


def _formatted(row: np.ndarray) -> list[str]:
    return [f"{value:.{digits}f}" for value, digits in zip(row, (1, 2, 2, 2, 0, 0, 1), strict=True)]


def against_people(model: Model, data: Path) -> Iterator[list[str]]:
    for name in RATED:
        with gzip.open(data / "ratings" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            rows = list(map(json.loads, lines))
        groups = defaultdict(list)
        for row, result in zip(rows, model.score_many(row["text"] for row in rows), strict=True):
            if result.score is not None:
                groups[row["group"] if "basse" in name else ""].append(
                    (result.score, row["rating"])
                )
        rho = np.nanmean([spearmanr(own).statistic for own in groups.values()])
        yield [name, f"{sum(map(len, groups.values()))} of {len(rows)}", f"{rho:.2f}"]


def translations(model: Model, data: Path, split: Split) -> None:
    """Each storybook's score in a language, less its mean in the others."""
    scores = defaultdict(dict)
    for code in WORLD:
        for text in read_world(data, split, code):
            if text.id.startswith("asp:") and text.opens and len(text.sentences) >= SIZE:
                record = Record(sentences=tuple(s.text for s in text.sentences), language=code)
                scores[text.id][code] = model.score(record).score
    gaps = defaultdict(list)
    for own in (own for own in scores.values() if len(own) > 3):
        for code, score in own.items():
            gaps[code].append(score - (sum(own.values()) - score) / (len(own) - 1))
    every = np.concatenate(list(gaps.values()))
    print(f"\n{len(every)} translations lie {np.abs(every).mean():.2f} from the others' mean")
    print({code: round(float(np.mean(own)), 2) for code, own in gaps.items()})


def commentaries(model: Model, data: Path) -> None:
    rng, lines = np.random.default_rng(0), (data / "german" / "pcc.jsonl").read_text("utf-8")
    texts = [json.loads(line)["sentences"] for line in lines.splitlines()]
    records = [Record(sentences=tuple(own[1:])) for own in texts]  # without the headline
    right = np.mean([discrimination(own, rng) for own in model.assess_records(records)])
    print(f"\nGerman commentaries: {right:.1f}% of shuffles")


def speed(model: Model, data: Path) -> None:
    records, rates = windows(data, "test", "en", 21), []
    for own in (model, segue.load("default")):
        own.score(records[0])
        start = time.process_time()
        own.score_records(records[1:])
        rates.append(SIZE * len(records[1:]) / (time.process_time() - start))
        if own is model:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"\n{rates[0]:.0f} sentences a second in {peak:.2f} GiB; the default, {rates[1]:.0f}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--count", type=int, default=100, help="windows in each language, at most")
    parts = ["windows", "people", "translations", "german", "speed"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args, model = parser.parse_args(), segue.load("multilingual")
    warnings.simplefilter("ignore", segue.SegueWarning)
    if "speed" in args.parts:
        speed(model, args.data)
    with disk_cache():
        if "windows" in args.parts:
            header = ["language", "windows", "shuffles told", "tau", "median score", "shuffled"]
            header += ["% disjointed", "% of intruders found", "findings in 1,000 words"]
            print_table(header, by_language(model, args.data, args.split, args.count))
        if "people" in args.parts:
            print_table(["set", "scored", "Spearman"], against_people(model, args.data))
        if "translations" in args.parts:
            translations(model, args.data, args.split)
        if "german" in args.parts:
            commentaries(model, args.data)


if __name__ == "__main__":
    main()
