"""How Segue scales: with cores, with the length of a stream, and with the size of a training set.

python -m benchmarks.scale --data DIR [jobs] [memory] [start] [ranker]

`jobs` needs two idle cores, and `memory` reads /proc, so it needs Linux.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.common import arguments, print_table, prose_windows, with_parses
from segue.annotation.entity_grid import GridOptions, build_grid
from segue.batch.workers import keep_to_one_thread
from segue.learning.multiple_ranks import Example, Setting
from segue.learning.permutations import draw_permutations, with_original
from segue.learning.ranker import Query, fit_ranker, objective
from segue.signals.grid.transitions import grid_transitions

SEGUE = [sys.executable, "-m", "segue"]
DOCUMENTS_FOR_JOBS = {"fast": 50_000, "grid": 1500, "light": 600}
RANKED_DOCUMENTS, PERMUTATIONS, SAME_WITHIN = 1000, 20, 1e-3


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> tuple:
    start = clock()
    result = work()
    return clock() - start, result


def least_cpu_time(work: Callable[[], object]) -> tuple:
    return min((timed(work, time.process_time) for _ in range(3)), key=lambda run: run[0])


def write_texts(folder: str, texts: Iterable[str]) -> Path:
    file = Path(folder, "texts.jsonl")
    with file.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts))
    return file


def jobs(given: Namespace) -> Iterator[list]:
    """Whole commands by the clock, start-up included, on windows of eight sentences.

    Two separate commands, on half of the documents each, show what the machine itself allows.
    """
    yield ["model", "documents", "one core, s", "`--jobs 2`, ratio", "two commands, ratio", "same"]
    files = prose_windows(given.data, "train", count=1000).values()
    texts = [" ".join(record.sentences) for own in files for record in own]
    np.random.default_rng(0).shuffle(texts)
    for model in given.model or DOCUMENTS_FOR_JOBS:
        chosen = list(islice(cycle(texts), DOCUMENTS_FOR_JOBS[model]))
        one, first = scoring(model, [chosen], jobs=1)
        two, second = scoring(model, [chosen], jobs=2)
        apart, _ = scoring(model, [chosen[::2], chosen[1::2]], jobs=1)
        cells = (f"{one:.1f}", f"{one / two:.2f}", f"{one / apart:.2f}")
        yield [f"`{model}`", f"{len(chosen):,}", *cells, "yes" if first == second else "NO"]


def scoring(model: str, parts: list[list[str]], jobs: int) -> tuple[float, list[bytes]]:
    """The time and the output of one command for each part, side by side."""
    with ExitStack() as stack:
        folders = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in parts]
        command = [*SEGUE, "score", "-m", model, "-f", "jsonl", "--jobs", str(jobs)]
        commands = [[*command, write_texts(*own)] for own in zip(folders, parts, strict=True)]
        threads = stack.enter_context(ThreadPoolExecutor(len(parts)))
        return timed(lambda: list(threads.map(run, commands)))


def memory(given: Namespace) -> Iterator[list]:
    """Every document brings a new word, which is the worst case for a parser's vocabulary."""
    counts = (given.streamed // 10, given.streamed)
    yield ["model", *(f"peak MB at {count:,}" for count in counts), "ratio"]
    letters = str.maketrans("0123456789", "bakeloripu")
    # A few more than are read, so that the process is still there to be measured.
    words = [str(number).translate(letters) for number in range(counts[-1] + 2000)]
    endings = cycle([" It rained.", "", "", ""])  # all are annotated, and one in four is scored
    with tempfile.TemporaryDirectory() as folder:
        file = write_texts(
            folder, (f"The {w}s fell.{end}" for w, end in zip(words, endings, strict=False))
        )
        for model in given.model or DOCUMENTS_FOR_JOBS:
            command = [*SEGUE, "score", file, "-m", model, "-f", "jsonl"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                status = Path(f"/proc/{process.pid}/status")
                first, last = (
                    int(re.search(r"VmHWM:\s+(\d+)", status.read_text())[1]) / 1024
                    for count, _ in enumerate(process.stdout, start=1)
                    if count in counts
                )
            yield [f"`{model}`", f"{first:.0f}", f"{last:.0f}", f"{last / first:.2f}"]


def start(given: Namespace) -> Iterator[list]:
    yield ["command", "ms, best of 15", "times bare Python"]
    commands = {
        "python -c pass": [sys.executable, "-c", "pass"],
        "segue --help": [*SEGUE, "--help"],
    }
    best = np.min([[timed(lambda c=c: run(c))[0] for c in commands.values()] for _ in range(15)], 0)
    for name, seconds in zip(commands, best, strict=True):
        yield [f"`{name}`", f"{1000 * seconds:.0f}", f"{seconds / best[0]:.1f}"]


def ranker(given: Namespace) -> Iterator[list]:
    """Real grid features. The tenfold set draws ten sets of permutations for each document."""
    header = ["ranks", "pairs", "Segue, s", "`LinearSVC`, s", "times as fast"]
    yield [*header, "its objective over Segue's", "cost of 10 times the documents"]
    records = [record for own in prose_windows(given.data, "test").values() for record in own]
    options, rng = GridOptions(), np.random.default_rng(0)
    documents = [record.document for record in with_parses(records[:RANKED_DOCUMENTS])]
    grids = [grid_transitions(build_grid(document, options), options) for document in documents]
    examples = []
    for document, grid in islice(cycle(zip(documents, grids, strict=True)), 10 * RANKED_DOCUMENTS):
        orders = with_original(draw_permutations(len(document), "uniform", PERMUTATIONS, rng))
        examples.append(Example(orders, grid.vectors(orders)))
    for ranks in ("raw", 6, "standard"):
        setting = Setting(ranks, "tau", source_share=None)
        queries = list(map(setting.query, examples))
        yield [ranks, *ranker_figures(queries[:RANKED_DOCUMENTS], queries, setting.cost)]


def ranker_figures(queries: list[Query], tenfold: list[Query], cost: float) -> list[str]:
    ours, weights = least_cpu_time(lambda: fit_ranker(queries, cost))
    larger, _ = least_cpu_time(lambda: fit_ranker(tenfold, cost))
    reached = objective(queries, weights, cost)
    for tolerance in (1, 0.3, 0.1, 0.01, 0.001):  # the loosest that gets as far
        theirs, (peer, pairs) = least_cpu_time(lambda t=tolerance: linear_svc(queries, cost, t))
        if (ratio := objective(queries, peer, cost) / reached) <= 1 + SAME_WITHIN:
            break
    times = (f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}")
    return [f"{pairs:,}", *times, f"{ratio:.4f}", f"{larger / ours:.1f}"]


def linear_svc(queries: list[Query], cost: float, tolerance: float) -> tuple[np.ndarray, int]:
    pairs = ((q.vectors, *np.nonzero(q.targets[:, None] > q.targets)) for q in queries)
    differences = np.vstack([vectors[better] - vectors[worse] for vectors, better, worse in pairs])
    signs = np.resize([1, -1], len(differences))  # it needs two classes
    differences *= signs[:, None]
    model = LinearSVC(loss="hinge", C=cost / len(queries), fit_intercept=False, tol=tolerance)
    with warnings.catch_warnings(action="ignore"):
        return model.set_params(random_state=0).fit(differences, signs).coef_[0], len(signs)


def run(command: list) -> bytes:
    return subprocess.run(command, capture_output=True, check=True).stdout


def main() -> None:
    parts = {part.__name__: part for part in (jobs, memory, start, ranker)}
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--model", action="append", choices=DOCUMENTS_FOR_JOBS, help="repeatable")
    parser.add_argument("--streamed", type=int, default=200_000, help="documents, for `memory`")
    given = parser.parse_args()
    keep_to_one_thread()
    os.environ.pop("PYTHONUNBUFFERED", None)  # a system call for each row is not the usual case
    for name in given.parts or parts:
        rows = parts[name](given)
        print_table(next(rows), rows)


if __name__ == "__main__":
    main()
