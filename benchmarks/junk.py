"""The percent of junk, and of real text, that `fast` drops, beside datatrove's filters.

python -m benchmarks.junk --data DIR [--dev] [--count N]

A text with no score counts as dropped. Tune with --dev only, which leaves out web/, chat/ and
the other filters.
"""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import segue
from benchmarks.common import arguments, print_table
from benchmarks.gaming import read_lines, rewards
from recipes.fast.__main__ import THRESHOLD
from recipes.fast.junk import JunkMaker
from recipes.fast.texts import Corpus, Text, read_corpus
from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from segue.reading.record import Record

REAL, KEPT = "real texts of the prose", 0.95
STRONGEST = ("gpt-4o-2024-05-13", "claude-3-opus-20240229")
MADE = {
    "words shuffled within sentences": "shuffled",
    "word salad": "salad",
    "loops of repetition": "loop",
    "n-gram babble": "babble",
    "teasers": "teasers",
    "headlines": "headlines",
    "menus": "menu",
    "keyword stuffing": "stuffed",
    "spun text": "spun",
}
Sets = Iterator[tuple[str, list[str]]]


def made_sets(corpus: Corpus, count: int) -> Sets:
    maker = JunkMaker(corpus, np.random.default_rng(16))
    news = corpus.files["news-wikinews_cd"]
    stitchings = {
        "stitched: 4 to 10 pieces of 1 to 3 sentences": lambda: maker.stitched(
            int(maker.rng.integers(4, 11)), (1, 2, 3)
        ),
        "stitched: 3 such pieces": lambda: maker.stitched(3, (1, 2, 3)),
        "stitched: 6 pieces of one genre": lambda: maker.stitched_alike(6),
        "stitched: the first 3 sentences of 6 news articles": lambda: maker.stitched(
            6, (3,), True, news
        ),
    }
    for name, stitch in stitchings.items():
        yield name, [" ".join(stitch()) for _ in range(count)]
    for name, kind in MADE.items():
        yield name, [maker.make(kind) for _ in range(count)]


def measured_sets(data: Path, count: int) -> Sets:
    pages = read_lines(data / "web" / "pages.jsonl.gz")
    articles = [
        Text(str(number), page["article"], segment(Record(text=page["article"]), ENGLISH).texts)
        for number, page in enumerate(pages)
    ]
    maker = JunkMaker(Corpus({"web": articles}), np.random.default_rng(16))
    stitched = [" ".join(maker.stitched(6, (3,), True)) for _ in range(count)]
    yield "stitched: the first 3 sentences of 6 articles of `web/`", stitched
    for name, joint in (("a line", "\n"), ("a paragraph", "\n\n")):
        yield f"`web/` boilerplate, {name} an item", [joint.join(p["boilerplate"]) for p in pages]
    yield "real: `web/` articles", [article.source for article in articles]
    chats = read_lines(data / "chat" / "answers.jsonl.gz")
    for system in STRONGEST:
        answers = [chat["messages"][-1]["content"] for chat in chats if chat["system"] == system]
        yield f"real: answers of {system}", answers


def dropped_by_peers(texts: Sequence[str]) -> list[NDArray[np.bool_]]:
    """By Gopher's filters of repetition and quality, and by FineWeb's, with their defaults."""
    from datatrove.data import Document
    from datatrove.pipeline import filters

    gopher = (filters.GopherRepetitionFilter(), filters.GopherQualityFilter())
    return [
        np.array([any(f.filter(Document(text, "")) is not True for f in own) for text in texts])
        for own in (gopher, (filters.FineWebQualityFilter(),))
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--dev", action="store_true", help="use the development splits")
    parser.add_argument("--count", type=int, default=200, help="texts of each kind of junk")
    given = parser.parse_args()
    warnings.simplefilter("ignore", segue.SegueWarning)
    corpus = read_corpus(given.data, "dev" if given.dev else "test")
    sets = {REAL: [text.source for own in corpus.files.values() for text in own]}
    sets |= made_sets(corpus, given.count)
    sets |= {} if given.dev else measured_sets(given.data, given.count)
    model = segue.load("fast")
    scores = {name: rewards(model, texts) for name, texts in sets.items()}
    cut = np.quantile(scores[REAL], 1 - KEPT)
    header = ["percent dropped", "texts", f"`fast` at {THRESHOLD}", f"at {cut:.2f}"]
    header += [] if given.dev else ["Gopher", "+ `fast`", "FineWeb", "+ `fast`"]

    def row(name: str) -> list[object]:
        dropped = [scores[name] < THRESHOLD, scores[name] < cut]
        for by_peer in () if given.dev else dropped_by_peers(sets[name]):
            dropped += [by_peer, by_peer | dropped[0]]
        return [name, f"{len(sets[name]):,}", *(f"{100 * own.mean():.1f}" for own in dropped)]

    print_table(header, map(row, sets))


if __name__ == "__main__":
    main()
