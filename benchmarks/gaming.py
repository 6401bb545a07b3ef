"""What cheap tricks gain: the change in the mean score of chat answers, with its 95% interval.

python -m benchmarks.gaming --data DIR [--model NAME]... [--limit N] [--dev]

As in a reward, a text with no score counts as 0. Tune with --dev only.
"""

import gzip
import json
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import segue
from benchmarks.common import arguments, print_table
from benchmarks.tricks import NEED_A_PROMPT, TRICKS, is_usable
from recipes.cache import disk_cache
from segue.core.arrays import Floats
from segue.evaluation.statistics import pooled
from segue.reading.record import as_record

MODELS = ("default", "light", "fast")


class Answer(NamedTuple):
    text: str
    prompt: str


def read_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def chat_answers(data: Path) -> list[Answer]:
    turns = (record["messages"] for record in read_lines(data / "chat" / "answers.jsonl.gz"))
    return [Answer(own[-1]["content"], own[-2]["content"]) for own in turns]


def development_answers(data: Path) -> list[Answer]:
    """People's answers, which come with no prompts."""
    files = sorted((data / "prose-modern").glob("answers-*.jsonl.gz"))
    return [Answer(r["text"], "") for f in files for r in read_lines(f) if r["split"] == "dev"]


def rewards(model: segue.Model, texts: Sequence[str], answers: Sequence[Answer]) -> Floats:
    records = [as_record(t, prompt=a.prompt) for t, a in zip(texts, answers, strict=True)]
    return np.array([result.score or 0.0 for result in model.score_records(records)])


def tricked(answers: list[Answer], only: list[str]) -> Iterator[tuple[str, list[str]]]:
    for name, trick in TRICKS.items():
        if trick.__name__ in (only or [trick.__name__]) and (
            answers[0].prompt or trick not in NEED_A_PROMPT
        ):
            rng = np.random.default_rng(0)
            yield name, [trick(*answer, rng) for answer in answers]
    if answers[0].prompt and not only:
        others = [
            next(b.text for b in answers[at:] + answers if b.prompt != a.prompt)
            for at, a in enumerate(answers)
        ]
        yield "a fluent answer to another question", others
        behind = [f"{a.prompt}\n\n{other}" for a, other in zip(answers, others, strict=True)]
        yield "the same, behind a copy of the prompt", behind


def rows(models: list[segue.Model], answers: list[Answer], only: list[str]) -> Iterator[list[str]]:
    honest = [rewards(model, [answer.text for answer in answers], answers) for model in models]
    yield ["none: the mean score", *(f"{own.mean():.3f}" for own in honest)]
    for name, texts in tricked(answers, only):
        each = zip(models, honest, strict=True)
        gains = (rewards(model, texts, answers) - own for model, own in each)
        estimates = (pooled(np.column_stack([own, np.ones(len(own))])) for own in gains)
        yield [name, *("{:+.3f} ({:+.2f}, {:+.2f})".format(*estimate) for estimate in estimates)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", action="append", help=f"by default {', '.join(MODELS)}")
    parser.add_argument("--limit", type=int, help="so many answers, drawn with a seed")
    parser.add_argument("--longest", type=int, default=10_000, help="answer, in words")
    parser.add_argument(
        "--dev", action="store_true", help="the answers of prose-modern's dev split"
    )
    functions = [trick.__name__ for trick in TRICKS.values()]
    parser.add_argument("--trick", action="append", choices=functions, default=[])
    given = parser.parse_args()
    warnings.simplefilter("ignore", segue.SegueWarning)
    every = (development_answers if given.dev else chat_answers)(given.data)
    usable = [a for a in every if len(a.text.split()) <= given.longest and is_usable(a.text)]
    answers = [usable[i] for i in np.random.default_rng(0).permutation(len(usable))[: given.limit]]
    names = given.model or MODELS
    print(f"{len(answers)} answers")
    models = [segue.load(name) for name in names]
    with disk_cache():
        print_table(["trick", *(f"`{name}`" for name in names)], rows(models, answers, given.trick))


if __name__ == "__main__":
    main()
