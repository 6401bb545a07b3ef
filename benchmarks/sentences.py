"""Sentence boundaries in GUM's written genres, beside pySBD, sentencex and spaCy's senter.

Each splitter is given one paragraph at a time. pySBD is `pip install pysbd`.
"""

import gzip
import time
from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path

from benchmarks.common import arguments, print_table
from segue.annotation.sentences import split_blocks
from segue.core.blocks import Block
from segue.languages import ENGLISH

WRITTEN = ("academic", "bio", "news", "voyage")
Splitter = Callable[[str], Iterable[str]]


def paragraphs(data: Path, splits: Iterable[str]) -> list[list[str]]:
    found: list[list[str]] = []
    for split in splits:
        with gzip.open(data / "gum" / f"gum.{split}.conllu.gz", "rt", encoding="utf-8") as lines:
            for line in lines:
                key, _, value = line.strip().partition(" = ")
                if key == "# newdoc id":
                    is_written = value.split("_")[1] in WRITTEN
                if key in ("# newdoc id", "# newpar"):
                    found.append([])
                elif key == "# text" and is_written:
                    found[-1].append(value)
    return [paragraph for paragraph in found if paragraph]


def segue_sentences(text: str) -> list[str]:
    return [text[s.start : s.end] for s in split_blocks([Block(text)], text, ENGLISH)]


def splitters() -> dict[str, Splitter]:
    import pysbd
    import sentencex
    import spacy

    from segue.pretrained.loading import pipeline_of

    nlp = spacy.load(pipeline_of(ENGLISH.pipeline))
    nlp.enable_pipe("senter")
    nlp.select_pipes(enable="senter")
    return {
        "Segue": segue_sentences,
        "pySBD": pysbd.Segmenter(language="en").segment,
        "sentencex": lambda text: sentencex.segment("en", text),
        "spaCy `senter`": lambda text: [sentence.text for sentence in nlp(text).sents],
    }


def inner_boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in letters and digits, so that it is no matter which side a bracket goes to."""
    ends = list(accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences))
    return set(ends) - {0, *ends[-1:]}


def measure(split: Splitter, gold: list[list[str]]) -> list[str]:
    texts = [" ".join(paragraph) for paragraph in gold]
    start = time.process_time()
    found = [list(split(text)) for text in texts]
    seconds = time.process_time() - start
    pairs = [(inner_boundaries(f), inner_boundaries(g)) for f, g in zip(found, gold, strict=True)]
    right = sum(len(own & true) for own, true in pairs)
    given, wanted = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    with_ends = 2 * (right + len(gold)) / (given + wanted + 2 * len(gold))
    figures = (right / given, right / wanted, 2 * right / (given + wanted), with_ends)
    words = sum(len(text.split()) for text in texts)
    return [*(f"{figure:.3f}" for figure in figures), f"{round(words / seconds, -3):,.0f}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--splits", nargs="+", default=["test"], choices=["train", "dev", "test"])
    options = parser.parse_args()
    gold = paragraphs(options.data, options.splits)
    print(f"{sum(map(len, gold)):,} sentences in {len(gold):,} paragraphs")
    print_table(
        ("splitter", "precision", "recall", "F1", "F1 with paragraph ends", "words a second"),
        ((name, *measure(split, gold)) for name, split in splitters().items()),
    )


if __name__ == "__main__":
    main()
