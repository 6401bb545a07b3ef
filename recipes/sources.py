"""Learn the shipped weights of `--method auto` from open prose, cut into pseudo-sources.

python -m recipes.sources --data DIR

An article stands for a story as it unfolds. Overlapping stretches of it are the dated reports,
each of which recalls some of what went before, and a few of its sentences are the summary.
"""

import argparse
import json
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from numpy.random import Generator

import segue
from recipes.prose import read_prose
from segue.ordering.sources.fitting import fit_examples, gather_examples
from segue.ordering.sources.precedence import SHIPPED
from segue.reading.record import Record, SourceDocument

ARTICLES = {"news": 150, "encyclopedic": 120, "government": 15, "science": 15}
SHORTEST, LONGEST = 12, 32
EXTRACTS = 0.2
"""The share of summaries that quote their sources. The rest are only loosely like them."""
OUT_OF_TIME = 0.4
"""The share of stories whose reports did not appear in the order in which the summary tells it."""
UNDATED = 0.1
MODELS = {"odds": "light", "other": "grid"}


def pseudo_cluster(article: Sequence[str], rng: Generator) -> Record:
    n = len(article)
    later = rng.choice(np.arange(1, n), rng.integers(3, 8), replace=False)
    told = [0, *sorted(later.tolist())]
    sources = list(article)
    if rng.random() >= EXTRACTS:
        for index in told:
            sources[index] = _reworded(article, index, rng)
    reports = [_report(sources, start, rng) for start in _starts(n, rng)]
    days = np.cumsum(rng.geometric(0.4, len(reports)) - 1)
    if rng.random() < OUT_OF_TIME:
        days = rng.permutation(days)
    dated = rng.random() >= UNDATED
    documents = tuple(
        SourceDocument(str(k), text, str(date(2000, 1, 1) + timedelta(int(day))) if dated else None)
        for k, (text, day) in enumerate(zip(reports, days, strict=True))
    )
    return Record(sentences=tuple(article[index] for index in told), documents=documents)


def _starts(n: int, rng: Generator) -> list[int]:
    return [0, *sorted(rng.integers(1, n - 2, rng.integers(3, 9)).tolist())]


def _report(sentences: Sequence[str], start: int, rng: Generator) -> str:
    """What is new, with background here and there; the opening is recalled most."""
    body = list(sentences[start : start + rng.integers(4, max(6, len(sentences) // 2))])
    for index in range(start):
        if rng.random() < 0.1 + 0.5 / (1 + index):
            body.insert(rng.integers(1, len(body) + 1), sentences[index])
    return "\n\n".join(body)


def _reworded(article: Sequence[str], index: int, rng: Generator) -> str:
    """Stands in for a paraphrase: some of the sentence's words, among words from elsewhere."""
    kept = rng.uniform(0.1, 0.7)
    others = " ".join(article).split()
    words = [
        word if rng.random() < kept else others[rng.integers(len(others))]
        for word in article[index].split()
    ]
    return " ".join(word.rstrip(".!?") for word in words) + "."


def pseudo_clusters(data: Path) -> list[Record]:
    """From texts that the encoder never saw, so that the model earns no more trust than is due."""
    rng = np.random.default_rng(0)
    texts = [
        text
        for own in read_prose(data, "train").values()
        for text in own
        if text.reserved and text.opens and len(text.sentences) >= SHORTEST
    ]
    records = []
    for genre, count in ARTICLES.items():
        own = [text for text in texts if text.genre == genre]
        for index in np.resize(rng.permutation(len(own)), count):
            records.append(pseudo_cluster([s.text for s in own[index].sentences[:LONGEST]], rng))
    return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    records = pseudo_clusters(parser.parse_args().data)
    weights = {
        name: fit_examples(gather_examples(segue.load(model).scorer, records), {})
        for name, model in MODELS.items()
    }
    SHIPPED.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
