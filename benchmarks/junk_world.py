"""The percent of junk, and of real text, that `segue filter` drops in twenty languages.

python -m benchmarks.junk_world --data DIR [--dev] [--count N]

Each text has eight sentences. The junk is made here, and not by the makers that the checks learned
from. The last row is the mean when each language gets the cut that keeps 95% of its real texts.
"""

import re
from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from benchmarks.common import arguments, print_table
from benchmarks.junk import dropped
from recipes.fast.texts import Corpus, read_world
from segue.filtering.junk.checks import bundled_checks

SIZE = 8


def windows(corpus: Corpus) -> list[tuple[str, list[str]]]:
    """Each with its work."""
    return [
        (text.work, text.sentences[at : at + SIZE])
        for own in corpus.files.values()
        for text in own
        for at in range(0, len(text.sentences) - SIZE + 1, SIZE)
    ]


def made_sets(code: str, corpus: Corpus, count: int) -> Iterator[tuple[str, list[list[str]]]]:
    rng, real = Random(code), windows(corpus)
    space = "" if code in ("zh", "ja") else " "
    by_work: dict[str, list[list[str]]] = {}
    for work, sentences in real:
        by_work.setdefault(work, []).append(sentences)

    def window() -> list[str]:
        return rng.choice(real)[1]

    def stitched(size: int) -> list[str]:
        works = [*by_work] * (1 + SIZE // len(by_work) * (len(by_work) < SIZE))
        chosen = (rng.choice(by_work[work]) for work in rng.sample(works, SIZE // size))
        return [
            line
            for own in chosen
            for at in [rng.randrange(SIZE - size)]
            for line in own[at : at + size]
        ]

    def salad(sentence: str) -> str:
        words = sentence[:-1].split() if space else list(sentence[:-1])
        return space.join(rng.sample(words, len(words))) + sentence[-1]

    def noise() -> list[str]:
        text = window()
        letters = sorted(set(re.findall(r"[^\W\d_]", "".join(text))))
        return [re.sub(r"\w", lambda _: rng.choice(letters), sentence) for sentence in text]

    makers: dict[str, Callable[[], list[str]]] = {
        "stitched from 8": lambda: stitched(1),
        "stitched from 4": lambda: stitched(2),
        "salad": lambda: list(map(salad, window())),
        "loop": lambda: (window()[: rng.randint(1, 3)] * SIZE)[:SIZE],
        "noise": noise,
    }
    yield "real", [sentences for _, sentences in real]
    for name, make in makers.items():
        yield name, [make() for _ in range(count)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--dev", action="store_true", help="use the development splits")
    parser.add_argument("--count", type=int, default=40, help="texts of each kind of junk")
    given = parser.parse_args()
    rows, at_the_cut, checks = {}, [], bundled_checks()
    for code, corpus in read_world(given.data, "dev" if given.dev else "test").items():
        sets = dict(made_sets(code, corpus, given.count))
        joined = ([" ".join(text) for text in own] for own in sets.values())
        rows[f"{code} ({len(sets['real'])})"] = [dropped(own)[0].mean() for own in joined]
        odds = [np.array([checks.judged(text, code)[0] for text in own]) for own in sets.values()]
        at_the_cut.append([(own > np.quantile(odds[0], 0.95)).mean() for own in odds])
    rows |= {"mean": np.mean([*rows.values()], axis=0), "at 95%": np.mean(at_the_cut, axis=0)}
    print_table(
        ["percent dropped (real texts)", *sets],
        ([name, *(f"{100 * share:.1f}" for share in own)] for name, own in rows.items()),
    )


if __name__ == "__main__":
    main()
