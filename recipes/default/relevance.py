"""Fit how a model judges a reply against its prompt.

python -m recipes.default.relevance --data DIR [--name default]

It learns from model-labelled dialogues, and from people's answers in `prose-modern/` with questions
that were written for them. Replies to other prompts, and shuffled words, are added as bad ones.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from recipes.bundling import write_bundled
from recipes.cache import disk_cache
from recipes.default.model_labels import labelled
from recipes.default.passages import seeded
from recipes.default.rated import rows_of
from recipes.rewording import shuffled_words
from segue.models.storage import read_bundled
from segue.models.weighted.reply import PROMPT
from segue.pretrained.rows import MINILM
from segue.reading.chat import Turn
from segue.signals.context.group import Context
from segue.signals.prompt.group import Prompt

ANSWERS = ("answers-dolly", "answers-oasst", "forum-stackexchange")
_OTHER = 7  # a reply to the prompt that stands so many before


class Example(NamedTuple):
    prompt: list[Turn]
    reply: str
    rating: int
    """From 1 to 5."""


def examples(data: Path) -> Iterator[Example]:
    dialogues, questions = labelled("dialogues"), labelled("questions")
    for at, dialogue in enumerate(dialogues):
        turns, best = dialogue["turns"], dialogue["replies"][0]["text"]
        roles = ["assistant", "user"] * len(turns)
        prompt = list(map(Turn, roles[-len(turns) :], turns))
        yield from (Example(prompt, r["text"], r["rating"]) for r in dialogue["replies"])
        yield Example(prompt, dialogues[at - _OTHER]["replies"][0]["text"], 1)
        if len(best.split()) > 6:
            yield Example(prompt, shuffled_words(best, seeded(best)), 1)
    files = (data / "prose-modern" / f"{name}.jsonl.gz" for name in ANSWERS)
    texts = {row["id"]: row["text"] for file in files for row in rows_of(file)}
    for at, question in enumerate(questions):
        prompt = [Turn("user", question["prompt"])]
        yield Example(prompt, texts[question["answer"]], 5)
        yield Example(prompt, texts[questions[at - _OTHER]["answer"]], 1)
        if at % 2:
            opening = " ".join(texts[question["answer"]].split()[:15])
            yield Example(prompt, shuffled_words(opening, seeded(opening)), 1)


def refit(data: Path, name: str) -> None:
    state, taught = read_bundled(name), list(examples(data))
    groups, settings = state.settings["groups"], {"row": MINILM.pin}
    context, prompt = Context(groups["context"], state), Prompt(settings, state)
    with disk_cache():
        signs = [prompt.signs(context, each.prompt, [each.reply]) for each in taught]
    inputs = np.array([list(own.values()) for own in signs])
    spread, good = inputs.std(axis=0), np.array([each.rating - 1 for each in taught]) / 4
    # A middling reply counts as partly good and partly bad.
    sides = np.repeat([1, 0], len(good))
    odds = LogisticRegression(max_iter=1000).fit(
        np.tile(inputs / spread, (2, 1)), sides, np.append(good, 1 - good)
    )
    weights = dict(zip(signs[0], (odds.coef_[0] / spread).tolist(), strict=True))
    fitted = settings | {"signs": weights, "bias": float(odds.intercept_[0])}
    state.settings["groups"] = groups | {PROMPT: fitted}
    write_bundled(state, name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--name", default="default", help="of the bundled model")
    chosen = parser.parse_args()
    refit(chosen.data, chosen.name)
