"""Time and memory for a book of 100,000 words, beside a tenth of it. Each run is a new process."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from benchmarks.common import arguments, print_table
from segue.batch.isolation import good_records
from segue.reading.paths import read_records

SIZES = (100, 10_000, 100_000)
"""In words. The first shows what starting up costs."""
COMMANDS = (("score",), ("explain", "--format", "html"))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default")
    args = parser.parse_args()
    pieces = read_records([args.data / "prose" / "narrative-standardebooks.jsonl.gz"])
    paragraphs = [text for piece in good_records(pieces) for text in piece.text.split("\n\n")]
    starts = list(accumulate((len(text.split()) for text in paragraphs), initial=0))
    with tempfile.TemporaryDirectory() as folder:
        books = [Path(folder, f"{size}.txt") for size in SIZES]
        for book, size in zip(books, SIZES, strict=True):
            kept = (text for text, start in zip(paragraphs, starts, strict=False) if start < size)
            book.write_text("\n\n".join(kept), encoding="utf-8")
        print_table(
            ["command", *(f"{size:,} words" for size in SIZES), "ratio", "less start-up", "peak"],
            (row(command, books, args.model) for command in COMMANDS),
        )


def row(command: tuple[str, ...], books: list[Path], model: str) -> list[str]:
    times, peaks = zip(
        *(measure([*command, book, "--model", model]) for book in books), strict=True
    )
    start, tenth, whole = times
    return [
        f"`{' '.join(command)}`",
        *(f"{seconds:.1f} s" for seconds in times),
        f"{whole / tenth:.1f}",
        f"{(whole - start) / (tenth - start):.1f}",
        f"{peaks[-1] / 1e6:.0f} MB",
    ]


def measure(words: list[object]) -> tuple[float, int]:
    """Seconds on the clock, and the peak of resident memory in bytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "segue", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


if __name__ == "__main__":
    main()
