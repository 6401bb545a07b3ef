"""Short passages in every language, sound or lightly damaged, that a language model rated.

python -m recipes.multilingual.rated --data DIR    # prints the passages, for rating

`ratings.jsonl` names each sentence by its text's id and its start, and holds none of the corpus.
Its ratings are model-labelled, in one pass and with the damage hidden, by the rubric in
`../default/labelled/README.md`.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.multilingual.texts import WORLD, reserved
from segue.core.document import Document

PASSAGES = 42
"""In each language."""
_FAR = 4  # sentences


def drawn(data: Path, code: str) -> Iterator[dict]:
    """Two in five are as written. The others have two sentences swapped, or one replaced."""
    texts = [text for text in reserved(data, code) if len(text.sentences) >= 6]
    rng, odds = np.random.default_rng(0), np.sqrt([len(text.sentences) for text in texts])
    for number in range(PASSAGES):
        text, other = (texts[at] for at in rng.choice(len(texts), 2, False, odds / odds.sum()))
        size = int(rng.integers(3, 6))
        start = int(rng.integers(len(text.sentences) - size + 1))
        own = [(text, at) for at in range(start, start + size)]
        one, two = rng.choice(size, 2, replace=False)
        far = [at for at in range(len(text.sentences)) if not -_FAR < at - start < size + _FAR]
        if number % 5 == 2:
            own[one], own[two] = own[two], own[one]
        elif number % 5 > 2:
            is_near = far and number % 10 != 9
            own[one] = (text, int(rng.choice(far))) if is_near else (other, 2)
        yield {
            "language": code,
            "places": [[text.id, text.sentences[at].start] for text, at in own],
            "sentences": [text.sentences[at].text for text, at in own],
        }


def rated(data: Path, code: str) -> tuple[list[Document], list[float]]:
    """One language's passages, and their ratings."""
    lines = Path(__file__).with_name("ratings.jsonl").read_text("utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["language"] == code]
    at = {(text.id, own.start): own for text in reserved(data, code) for own in text.sentences}
    passages = [[replace(at[tuple(place)], paragraph=0) for place in row["places"]] for row in rows]
    return [Document(tuple(own)) for own in passages], [row["rating"] for row in rows]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data
    for passage in (own for code in WORLD for own in drawn(folder, code)):
        print(json.dumps(passage, ensure_ascii=False))
