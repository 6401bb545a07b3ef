"""SVMrank's data, model and prediction files."""

import gzip
import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from segue.atomic import replacing
from segue.core.arrays import Floats
from segue.core.errors import SegueError
from segue.learning.ranker import Query

MAX_FEATURES, MAX_CELLS = 100_000, 250_000_000
_HEADER_LINES = 11


def read_data(path: Path) -> list[Query]:
    rows: list[tuple[float, float, dict[int, float]]] = []
    for place, words in _lines(path):
        if not words:
            continue
        if len(words) < 2 or not words[1].startswith("qid:"):
            raise SegueError(f"{place}: expected 'TARGET qid:Q INDEX:VALUE ...'")
        query = _number(words[1].removeprefix("qid:"), place)
        if not query.is_integer():
            raise SegueError(f"{place}: a qid must be a whole number")
        if rows and query < rows[-1][0]:
            raise SegueError(f"{place}: qids must not decrease")
        rows.append((query, _number(words[0], place), _features(words[2:], place)))
    width = max((max(features, default=0) for *_, features in rows), default=0)
    if len(rows) * width > MAX_CELLS:
        raise SegueError(
            f"{path}: {len(rows):,} rows of {width:,} features are over the limit of "
            f"{MAX_CELLS:,} numbers"
        )
    queries = []
    for _, group in groupby(rows, key=lambda row: row[0]):
        _, targets, features = zip(*group, strict=True)
        queries.append(Query(np.array([_dense(row, width) for row in features]), np.array(targets)))
    return queries


def write_data(path: Path, queries: Iterable[Query]) -> None:
    """The format has no place for the weights of pairs."""
    _write(
        path,
        (
            f"{float(target)!r} qid:{number} {_sparse(vector)}".rstrip()
            for number, query in enumerate(queries, start=1)
            for target, vector in zip(query.targets, query.vectors, strict=True)
        ),
    )


def read_model(path: Path) -> Floats:
    """The weights of a linear model: the sum of its support vectors, each times its alpha."""
    lines = list(_lines(path))
    if len(lines) <= _HEADER_LINES or lines[0][1][:1] != ["SVM-light"]:
        raise SegueError(f"{path} is not an SVMrank model file")
    if lines[1][1] != ["0"]:
        raise SegueError(f"{path}: only a linear kernel (type 0) can be read")
    vectors = [
        (_number(words[0], place), _features([w for w in words[1:] if w[:4] != "qid:"], place))
        for place, words in lines[_HEADER_LINES:]
        if words
    ]
    width = max((max(features, default=0) for _, features in vectors), default=0)
    return sum((alpha * _dense(features, width) for alpha, features in vectors), np.zeros(width))


def write_model(path: Path, weights: Floats) -> None:
    header = [
        "SVM-light Version V6.20",
        "0 # kernel type",
        "3 # kernel parameter -d",
        "1 # kernel parameter -g",
        "1 # kernel parameter -s",
        "1 # kernel parameter -r",
        "empty# kernel parameter -u",
        f"{len(weights) + 1} # highest feature index",
        "1 # number of training documents",
        "2 # number of support vectors plus 1",
        "0 # threshold b, each following line is a SV (starting with alpha*y)",
    ]
    _write(path, [*header, f"1 {_sparse(weights)} #"])


def predict(queries: Sequence[Query], weights: Floats) -> Floats:
    """A feature that only the data or only the model has counts as 0."""
    vectors = np.vstack([query.vectors for query in queries])
    width = min(vectors.shape[1], len(weights))
    return vectors[:, :width] @ weights[:width]


def read_predictions(path: Path) -> Floats:
    return np.array([_number(" ".join(words), place) for place, words in _lines(path) if words])


def write_predictions(path: Path, predictions: Floats) -> None:
    _write(path, (f"{value:.8f}" for value in predictions))


def _lines(path: Path) -> Iterator[tuple[str, list[str]]]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, start=1):
                yield f"{path}:{number}", line.partition("#")[0].split()
    except (OSError, EOFError, zlib.error) as error:
        raise SegueError(f"{path}: {error}") from error


def _number(word: str, place: str) -> float:
    try:
        value = float(word)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise SegueError(f"{place}: {word[:40]!r} is not a number")
    return value


def _features(words: list[str], place: str) -> dict[int, float]:
    features: dict[int, float] = {}
    previous = 0
    for word in words:
        name, _, value = word.partition(":")
        index = _number(name, place)
        if not (previous < index <= MAX_FEATURES and index.is_integer()):
            raise SegueError(f"{place}: feature indices must rise from 1 to at most {MAX_FEATURES}")
        previous = int(index)
        features[previous] = _number(value, place)
    return features


def _dense(features: dict[int, float], width: int) -> Floats:
    vector = np.zeros(width + 1)
    vector[list(features)] = list(features.values())
    return vector[1:]


def _sparse(vector: Floats) -> str:
    return " ".join(f"{index + 1}:{float(vector[index])!r}" for index in np.flatnonzero(vector))


def _write(path: Path, lines: Iterable[str]) -> None:
    opener = gzip.open if path.suffix == ".gz" else open
    with replacing(path) as partial, opener(partial, "wt", encoding="ascii", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
