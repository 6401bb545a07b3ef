"""Train the bundled German models on the German training split of the prose.

python -m recipes.german --data DIR [default] [grid]
"""

import argparse
import re
from pathlib import Path

import numpy as np

import segue
from recipes.cache import parsed
from recipes.grid import bundle
from recipes.prose import Split, read_prose
from segue.core.document import Document
from segue.models.german.scorer import GermanScorer
from segue.models.grid import GridScorer
from segue.models.storage import ModelState
from segue.reading.record import Record

FEATURES = {"default": ["fields", "cues"], "grid": ["fields", "cues", "sentence-vectors"]}
TEXTS_A_FILE, SENTENCES_A_TEXT = 600, 24
SHORTEST, LONGEST = 4, 16
OPENINGS = 0.25
"""Most excerpts start at a later paragraph, or the model learns only how an encyclopedia opens."""
_BEFORE_A_CLAUSE = re.compile(r"(?<=\w:) (?=[A-ZÄÖÜ]\w*(?: \w+){3})")
"""Many splitters end a sentence at such a colon, so the model has to meet sentences that do."""


def excerpts(data: Path, split: Split) -> list[Document]:
    rng = np.random.default_rng(0)
    records = []
    for texts in read_prose(data, split, "de").values():
        usable = [t.sentences[:SENTENCES_A_TEXT] for t in texts if len(t.sentences) > SHORTEST + 1]
        for sentences in usable[:TEXTS_A_FILE]:
            starts = [
                index
                for index in range(1, len(sentences) - SHORTEST)
                if sentences[index].paragraph != sentences[index - 1].paragraph
            ]
            start = rng.choice(starts) if starts and rng.random() > OPENINGS else 0
            length = rng.integers(SHORTEST, LONGEST + 1)
            parts = (_BEFORE_A_CLAUSE.split(s.text) for s in sentences[start : start + length])
            records.append(Record(sentences=tuple(part for own in parts for part in own)))
    return parsed(records, "de")


def untrained(name: str, n_texts: int) -> segue.Model:
    settings = {"features": FEATURES[name]}
    if name == "grid":
        return segue.Model(GridScorer(ModelState("grid", "de", settings), name))
    model = GermanScorer(ModelState("linked", "de", settings), name)
    model.most_texts = n_texts
    return segue.Model(model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("names", nargs="*", default=list(FEATURES), help="both by default")
    arguments = parser.parse_args()
    documents = excerpts(arguments.data, "train")
    for name in arguments.names:
        model = segue.train(documents, model=untrained(name, len(documents)), n_permutations=20)
        bundle(model, f"{name}-de", "recipes/german.py", page="languages")


if __name__ == "__main__":
    main()
