"""Entity grids from other tools: Brown (a row per entity) and Cohere (a row per sentence)."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from segue.core.document import ROLE_SYMBOLS, Document, Mention, Role, Sentence
from segue.core.errors import SegueError, SegueWarning
from segue.reading.decoding import read_text
from segue.reading.record import BadRecord, ReadOptions, Record

PERMUTATION_FILE = re.compile(r"(?P<original>.+)\.perm-(?P<number>\d{1,6})\b[^/\\]*\.grid(\.\w+)?")
_COHERE_ROW = re.compile(r"[-XOS]+")
_COHERE_ID = re.compile(r"#\s*(?:doc)?id=(.*)")


def read_grids(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    lines = [line.strip() for line in read_text(stream, name, options.encoding).splitlines()]
    rows = [line for line in lines if line and not line.startswith("#")]
    if not rows:
        raise SegueError(f"{name}: the grid is empty")
    if len(rows[0].split()) > 1:
        yield Record(id=name, document=_brown(lines, name))
    else:
        yield from _cohere(lines, name)


def with_permutations(original: Record, permuted: Sequence[Record]) -> Record:
    """Barzilay & Lapata store a grid for each permutation. Recover the orders from the rows."""
    from scipy.optimize import linear_sum_assignment

    rows = _cell_sets(original)
    orders = []
    for record in permuted:
        others = _cell_sets(record)
        if len(others) == len(rows):
            likeness = [[(len(a & b) + 0.5) / (len(a | b) + 0.5) for b in rows] for a in others]
            orders.append(tuple(linear_sum_assignment(likeness, maximize=True)[1].tolist()))
    if left_out := len(permuted) - len(orders):
        message = (
            f"{original.id}: left out {left_out} of its permuted grids, "
            "whose other length gives the answer away"
        )
        warnings.warn(message, SegueWarning, stacklevel=1)
    return replace(original, permutations=tuple(orders))


def _cell_sets(record: Record) -> list[set[str]]:
    assert record.document
    return [set(text.split()) for text in record.document.texts]


def _brown(lines: list[str], name: str) -> Document:
    names: list[str] = []
    columns: list[str] = []
    for number, line in enumerate(lines, start=1):
        words = line.split()
        if not words or (line.startswith("#") and not _are_cells(words[1:])):
            continue
        width = len(columns[0]) if columns else len(words) - 1
        if len(words) != width + 1 or not _are_cells(words[1:]):
            raise SegueError(
                f"{name}:{number}: expected an entity's name and {width} cells of S, O, X or -"
            )
        names.append(words[0].lower())
        columns.append("".join(words[1:]).upper())
    return _document(names, ["".join(row) for row in zip(*columns, strict=True)])


def _are_cells(words: list[str]) -> bool:
    return bool(words) and {word.upper() for word in words} <= set(ROLE_SYMBOLS)


def _cohere(lines: list[str], name: str) -> Iterator[Record | BadRecord]:
    for filled, group in groupby(enumerate(lines, start=1), key=lambda item: bool(item[1])):
        if not filled:
            continue
        block = list(group)
        header = _COHERE_ID.fullmatch(block[0][1])
        grid_id = header[1].strip() if header else f"{name}:{block[0][0]}"
        rows = {number: line.upper() for number, line in block if not line.startswith("#")}
        width = len(next(iter(rows.values()), ""))
        wrong = [
            n for n, row in rows.items() if len(row) != width or not _COHERE_ROW.fullmatch(row)
        ]
        if wrong:
            yield BadRecord(grid_id, f"{name}:{wrong[0]}: expected {width} cells of S, O, X or -")
        elif rows:
            names = [f"e{column + 1}" for column in range(width)]
            yield Record(id=grid_id, document=_document(names, list(rows.values())))
        elif header:
            yield BadRecord(grid_id, f"{name}:{block[0][0]}: the grid is empty")


def _document(names: list[str], rows: list[str]) -> Document:
    """A grid has no words, so each sentence's text lists its cells."""
    last_with_name = {name: column for column, name in enumerate(names)}
    entities = [n if last_with_name[n] == i else f"{n}#{i + 1}" for i, n in enumerate(names)]
    sentences = []
    for row in rows:
        filled = [(column, cell) for column, cell in enumerate(row) if cell != "-"]
        mentions = [Mention(0, 0, 0, Role(ROLE_SYMBOLS.index(c)), entities[i]) for i, c in filled]
        text = " ".join(sorted(f"{names[column]}:{cell}" for column, cell in filled))
        sentences.append(Sentence(text, mentions=tuple(mentions)))
    return Document(tuple(sentences))
