"""Measure how large the inputs of an encoder's layers get, which steers its rounding to int8.

python -m recipes.input_sizes --data DIR --row NLI
"""

import argparse
from pathlib import Path

import numpy as np

from recipes.default.rated import rows_of
from recipes.prose import read_prose
from segue.pretrained import rows
from segue.pretrained.encoder.network import INPUTS, Encoder, input_sizes_file
from segue.pretrained.runtime import start_session
from segue.pretrained.word_pieces import split_pieces

GERMAN_TEXTS, TEXTS, MOST_PIECES = 16, 4, 64  # of each file


def samples(data: Path, row: rows.Pretrained) -> list[list[str]]:
    """Pairs of sentences for a row with a head, and single passages for the others."""
    if row is rows.GERMAN_BERT:
        files = read_prose(data, "train", "de").values()
        return [[s.text for s in t.sentences[1:3]] for own in files for t in own[:GERMAN_TEXTS]]
    if row is rows.NLI:
        pairs = rows_of(data / "inference" / "fool-me-twice.jsonl.gz")
        return [[p["premise"], p["hypothesis"]] for p in pairs if p["split"] != "test"][:48]
    folder = data / ("prose-world" if row is rows.MULTILINGUAL else "prose-modern")
    return [
        [text["text"][:1000]]
        for file in sorted(folder.rglob("*.jsonl.gz"))
        for text in [text for text in rows_of(file) if text["split"] == "train"][:TEXTS]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--row", type=lambda name: getattr(rows, name), required=True)
    arguments = parser.parse_args()
    encoder = Encoder(arguments.row)
    graph, _ = encoder.graph({})
    sizes = {n: graph.op("ReduceMax", graph.op("Abs", x), [0]) for n, x in graph.inputs.items()}
    session = start_session(graph.model(INPUTS, [*sizes.values()]).SerializeToString())
    seen = [
        session.run(None, encoder.embedded(*split_pieces(texts, MOST_PIECES, encoder.row)[0]))
        for texts in samples(arguments.data, encoder.row)
    ]
    largest = (np.vstack(own).max(axis=0).astype(np.float16) for own in zip(*seen, strict=True))
    np.savez_compressed(input_sizes_file(encoder.row), **dict(zip(sizes, largest, strict=True)))


if __name__ == "__main__":
    main()
