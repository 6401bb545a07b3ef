"""What the benchmarks share: their arguments, their corpora and their tables."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from recipes.cache import parsed
from recipes.prose import Split, read_prose, windows_of
from segue.batch.isolation import good_records
from segue.reading.paths import read_records
from segue.reading.record import Record

WINDOWS_A_FILE = 100


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    return parser


def corpus(data: Path, name: str) -> list[Record]:
    """One of `ordering/`, such as `accidents.test`."""
    return list(good_records(read_records([data / "ordering" / f"{name}.jsonl"])))


def prose_windows(
    data: Path, split: Split, size: int = 8, *, openings: bool = False, count: int = WINDOWS_A_FILE
) -> dict[str, list[Record]]:
    """For each English file, windows from anywhere in its texts, or only their real openings."""
    return {
        name: [
            Record(id=f"{name}:{number}", sentences=tuple(s.text for s in window))
            for number, window in enumerate(windows_of(texts, size, count, openings=openings))
        ]
        for name, texts in read_prose(data, split).items()
    }


def with_parses(records: Sequence[Record], language: str = "en") -> list[Record]:
    documents = parsed(records, language)
    return [replace(r, document=d) for r, d in zip(records, documents, strict=True)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, as the docs hold it. Each row is printed as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
