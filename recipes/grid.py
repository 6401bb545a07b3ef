"""Train the bundled `grid` and `lsa` models on the English training split of the prose.

python -m recipes.grid --data DIR [grid] [lsa]
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

import segue
from recipes.cache import parsed
from recipes.prose import read_prose
from segue.core.document import Document
from segue.model import build
from segue.models.storage import BUNDLED, ModelState, write_model
from segue.reading.record import Record

TEXTS_A_FILE = {"grid": 130, "lsa": 600}
LONGEST = 60
DATA_NOTE = """
## Training data

Texts drawn evenly from each {language} file of the training split of the open prose corpus, by
`{recipe}`. `NOTICE.md` credits the sources, and `docs/reference/{page}.md` has the figures.
"""


def sample(data: Path, count: int) -> list[Record]:
    """As many texts from each file, so that no genre rules, cut to a range of lengths."""
    rng = np.random.default_rng(0)
    records = []
    for texts in read_prose(data, "train").values():
        usable = [text for text in texts if len(text.sentences) >= 4]
        for index in rng.permutation(len(usable))[:count]:
            length = round(np.exp(rng.uniform(np.log(4), np.log(LONGEST))))
            records.append(Record(document=Document(usable[index].sentences[:length])))
    return records


def bundle(model: segue.Model, name: str, recipe: str, page: str = "benchmarks") -> None:
    note = DATA_NOTE.format(language=model.language.name, recipe=recipe, page=page)
    write_model(replace(model.state, card=model.state.card + note), BUNDLED[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("kinds", nargs="*", default=list(TEXTS_A_FILE), help="both by default")
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        untrained = build(ModelState(kind), kind, None)
        records = sample(arguments.data, TEXTS_A_FILE[kind])
        documents = parsed(records) if untrained.scorer.needs_parse else records
        bundle(segue.train(documents, model=untrained), kind, "recipes/grid.py")


if __name__ == "__main__":
    main()
