"""The percent of English junk and real text that `segue filter` drops, beside datatrove's filters.

python -m benchmarks.junk --data DIR [--dev] [--count N]

Tune with --dev only, which leaves out web/, chat/ and the other filters.
"""

from collections.abc import Iterator, Sequence
from itertools import starmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import segue
from benchmarks.common import arguments, print_table
from benchmarks.gaming import read_lines
from recipes.fast.junk import JunkMaker
from recipes.fast.texts import Corpus, Text, read_corpus
from segue.annotation.annotator import segment
from segue.batch.isolation import in_batches
from segue.core.results import UNEVEN_FROM
from segue.filtering.deciding import Rule
from segue.filtering.judging import judge_records
from segue.languages import ENGLISH
from segue.reading.record import Record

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


def dropped(texts: Sequence[str]) -> tuple[NDArray[np.bool_], NDArray[np.bool_], list[str]]:
    """By default, and with `--min-score 0.4`; and the reasons for the first."""
    model, batches = segue.load("fast"), in_batches(Record(text=text) for text in texts)
    judged = [own for batch in batches for own in judge_records(model, batch)]
    default, plain = (
        [Rule(UNEVEN_FROM, drops_only_junk=only).fate(own, UNEVEN_FROM) for own in judged]
        for only in (True, False)
    )
    lost = (np.array([not is_kept for is_kept, _ in fates]) for fates in (default, plain))
    return *lost, [reason for is_kept, reason in default if not is_kept]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--dev", action="store_true", help="use the development splits")
    parser.add_argument("--count", type=int, default=100, help="texts of each kind of junk")
    given = parser.parse_args()
    corpus = read_corpus(given.data, "dev" if given.dev else "test")
    real = {f"real: {name}": [text.source for text in own] for name, own in corpus.files.items()}
    sets = dict(made_sets(corpus, given.count))
    sets |= {} if given.dev else measured_sets(given.data, given.count)

    def row(name: str, texts: list[str]) -> list[object]:
        default, plain, reasons = dropped(texts)
        peers = [] if given.dev or name in real else dropped_by_peers(texts)
        shares = [f"{100 * own.mean():.1f}" for own in (default, plain, *peers)]
        return [name, len(texts), max(reasons, key=reasons.count, default=""), *shares]

    header = [
        "percent dropped",
        "texts",
        "commonest reason",
        "by default",
        f"`--min-score {UNEVEN_FROM}`",
    ]
    header += [] if given.dev else ["Gopher", "FineWeb"]
    print_table(header, starmap(row, (real | sets).items()))


if __name__ == "__main__":
    main()
