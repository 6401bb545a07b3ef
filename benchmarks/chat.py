"""Chat models' answers: one score by every route, and each system's scores beside its lists."""

import gzip
import io
import json
import warnings
from collections import defaultdict
from statistics import fmean
from typing import Any

import numpy as np

import segue
from benchmarks.common import arguments, print_table
from segue.core.blocks import Kind
from segue.core.document import Document
from segue.reading.formats import read_stream
from segue.reading.record import ReadOptions, Record, as_record
from segue.reporting.terminal import band


def read(content: str, name: str) -> Record:
    stream = io.BufferedReader(io.BytesIO(content.encode()))
    (record,) = read_stream(stream, name, ReadOptions())
    assert isinstance(record, Record), record
    return record


def routes(answer: dict[str, Any]) -> list[Record]:
    """As a string, a field, a chat record and a Markdown file."""
    text = answer["messages"][-1]["content"]
    field, chat = json.dumps({"text": text}), json.dumps(answer)
    return [as_record(text), read(field, "a.jsonl"), read(chat, "a.jsonl"), read(text, "a.md")]


def list_share(document: Document) -> float:
    return fmean(document.block_of(i).kind == Kind.ITEM for i in range(len(document)))


def gain_of_lists(results: list[tuple[float, float]]) -> str:
    """The slope of score on share of lists: what an answer that is all list gets over prose."""
    scores, shares = np.array(results).T
    if len(results) < 4 or not shares.std():
        return "-"
    (slope, _), covariance = np.polyfit(shares, scores, 1, cov=True)
    return f"{slope:+.2f} ± {1.96 * covariance[0, 0] ** 0.5:.2f}"


def row(name: str, results: list[tuple[float, float]]) -> list[object]:
    scores, shares = zip(*results, strict=True)
    disjointed = fmean(band(score) == "disjointed" for score in scores)
    figures = [f"{fmean(scores):.2f}", f"{disjointed:.0%}", f"{fmean(shares):.0%}"]
    return [name, len(results), *figures, gain_of_lists(results)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--limit", type=int, help="answers of each system")
    parser.add_argument("--routes", type=int, help="answers of each system to score by every route")
    options = parser.parse_args()
    warnings.simplefilter("ignore", segue.SegueWarning)
    model, answers = segue.load(options.model), defaultdict(list)
    with gzip.open(options.data / "chat" / "answers.jsonl.gz", "rt", encoding="utf-8") as lines:
        for answer in map(json.loads, lines):
            answers[answer["system"]].append(answer)
    results, same, compared = defaultdict(list), 0, 0
    for system, own in answers.items():
        for number, answer in enumerate(own[: options.limit]):
            is_compared = options.routes is None or number < options.routes
            records = routes(answer)[: 4 if is_compared else 1]
            scores = [model.score(record).score for record in records]
            same += is_compared and len(set(scores)) == 1
            compared += is_compared
            if scores[0] is not None:
                results[system].append((scores[0], list_share(model.annotate(records[:1])[0])))
    print(f"{same} of {compared} answers get one score as a string, a field, a chat and a file")
    pooled = [result for own in results.values() for result in own]
    print_table(
        ("system", "scored", "mean score", "disjointed", "sentences in lists", "gain of lists"),
        [*(row(*pair) for pair in results.items()), row("all", pooled)],
    )


if __name__ == "__main__":
    main()
