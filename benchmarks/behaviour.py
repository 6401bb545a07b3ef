"""What users rely on beside accuracy: where `explain` points, and what the score ignores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import segue
from benchmarks.common import prose_windows, with_parses
from recipes.prose import read_prose, whole_works
from segue.core.document import Document
from segue.core.results import Move
from segue.learning.dissimilarity import tau_distance
from segue.reading.record import Record
from segue.reporting.terminal import BANDS, band

LENGTHS = (4, 6, 10, 16, 25, 50, 100, 200)
_A_FILE_AND_LENGTH = 4


def behaviour_rows(model: segue.Model, data: Path, split: str) -> Iterator[tuple[str, str]]:
    rng = np.random.default_rng(0)
    files = [[r.document for r in with_parses(rs)] for rs in prose_windows(data, split).values()]
    windows = [window for own in files for window in own]

    def scores(documents: Sequence[Document]) -> np.ndarray:
        return np.array([result.score for result in model.score_many(documents)])

    found = list(_intruders_found(model, data, split, rng))
    yield "the weakest link touches an intruder in ten sentences", _share(found)
    yield "no move for an untouched window", _share([not model.explain(w).moves for w in windows])
    mended = [_is_mended(model, window, rng) for window in windows]
    yield "the first move mends a sentence moved three places or more", _share(mended)

    real = scores(windows)
    reversals = scores([window.reordered(range(7, -1, -1)) for window in windows])
    yield "a reversed window scores below its original", _share(reversals < real)
    repeated = scores([window.reordered([rng.integers(8)] * 5) for window in windows[::5]])
    yield "real windows above the best sentence said five times", _share(real > repeated.max())
    alone = np.array([model.score(window).score for window in windows[::20]])
    yield "largest difference, alone against in a batch", f"{np.abs(alone - real[::20]).max():.0e}"
    shuffled = scores([window.reordered(rng.permutation(8)) for window in windows])
    for name, values in (("real", real), ("shuffled", shuffled)):
        shares = (f"{_share([band(v) == label for v in values])} {label}" for _, label in BANDS)
        yield f"{name} windows", ", ".join(shares)

    texts = [record.document for record in with_parses(_texts_of_all_lengths(data, split, rng))]
    lengths, values = np.array(list(map(len, texts))), scores(texts)
    yield (
        f"Spearman with length, {len(texts)} texts of 4 to 200 sentences",
        f"{spearmanr(lengths, values).statistic:.2f}",
    )
    medians = (f"{np.median(values[lengths == n]):.2f}" for n in LENGTHS if n in lengths)
    yield (
        f"median score at {', '.join(str(n) for n in LENGTHS if n in lengths)} sentences",
        ", ".join(medians),
    )


def _share(outcomes: Sequence[bool] | np.ndarray) -> str:
    return f"{100 * np.mean(outcomes):.1f}%"


def _intruders_found(
    model: segue.Model, data: Path, split: str, rng: np.random.Generator
) -> Iterator[bool]:
    """The intruder comes from another work of the same file, so its genre is no clue."""
    for texts in read_prose(data, split).values():
        hosts = [text for text in texts if len(text.sentences) >= 10]
        for host in (hosts[index] for index in rng.permutation(len(hosts))[:40]):
            others = [
                t
                for t in texts
                if t.sentences and t.id.partition("#")[0] != host.id.partition("#")[0]
            ]
            lender = (others or texts)[rng.integers(len(others or texts))]
            sentences = [sentence.text for sentence in host.sentences[:10]]
            at = rng.integers(1, 10)
            sentences.insert(at, lender.sentences[rng.integers(len(lender.sentences))].text)
            links = model.explain(with_parses([Record(sentences=tuple(sentences))])[0]).links
            yield np.argmin([link.score for link in links]) in (at - 1, at)


def _is_mended(model: segue.Model, window: Document, rng: np.random.Generator) -> bool:
    n = len(window)
    far = [(start, to) for start in range(n) for to in range(n) if abs(start - to) >= 3]
    start, to = far[rng.integers(len(far))]
    order = Move(sentence=start, length=1, to=to, gain=0).apply(n)
    moves = model.explain(window.reordered(order)).moves
    return bool(moves) and tau_distance([order[i] for i in moves[0].apply(n)]) < tau_distance(order)


def _texts_of_all_lengths(data: Path, split: str, rng: np.random.Generator) -> list[Record]:
    """The starts of works, with their paragraphs: as many of each length from every file that has
    works so long."""
    records = []
    for works in map(whole_works, read_prose(data, split).values()):
        for length in LENGTHS:
            long_enough = [work for work in works if len(work) >= length]
            chosen = rng.permutation(len(long_enough))[:_A_FILE_AND_LENGTH]
            records += [Record(document=Document(long_enough[i][:length])) for i in chosen]
    return records
