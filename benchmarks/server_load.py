"""Many clients at once, a tenth of their requests bad, against a server that this script starts."""

import json
import math
import random
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx2
import numpy as np

from benchmarks.common import arguments, print_table
from recipes.prose import read_prose, windows_of

SEGUE = [sys.executable, "-m", "segue"]
VERBS = ("score", "order", "explain")
BAD = [
    ("score", '{"text": "Cut sho', "not valid JSON"),
    ("score", '{"body": "The wrong key."}', "no 'text'"),
    ("score", '{"text": "A. B.", "model": "../mine"}', "no model"),
    ("explain", '{"sentences": "Not a list."}', "must be a list"),
    ("explain", "[" * 5000, "nested over the limit"),
    ("order", json.dumps({"sentences": ["A."] * 501}), "over the limit of 500"),
    ("order", '{"sentences": ["A.", "B."], "first": 7}', "from 0 to 1"),
]


class Request(NamedTuple):
    verb: str
    body: str
    expected: dict[str, Any] | str
    """The command line's row, or words that the error must hold."""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--requests", type=int, default=1000)
    args = parser.parse_args()
    texts = [text for file in read_prose(args.data, "test").values() for text in file]
    n_bad = args.requests // 10
    windows = windows_of(texts, 6, (args.requests - n_bad) // 6)
    records = [{"id": i, "text": " ".join(s.text for s in w)} for i, w in enumerate(windows)]
    good = [request for verb in VERBS for request in good_requests(verb, records, args.model)]
    requests = [good[i % len(good)] for i in range(args.requests - n_bad)]
    requests += [Request(*BAD[i % len(BAD)]) for i in range(n_bad)]
    random.Random(0).shuffle(requests)

    with serving(args.model) as client, ThreadPoolExecutor(args.clients + 1) as pool:
        finished = threading.Event()
        watching = pool.submit(watch_health, client, finished)
        start = time.perf_counter()
        try:
            sent = list(pool.map(lambda request: send(client, request), requests))
        finally:
            finished.set()
        seconds = time.perf_counter() - start
    groups = {"good": [], "bad": [], "/health": watching.result()}
    for request, outcome in zip(requests, sent, strict=True):
        groups["bad" if isinstance(request.expected, str) else "good"].append(outcome)
    print_table(
        ["requests", "sent", "answered rightly", "median ms", "slowest ms"],
        ([name, *summary(outcomes)] for name, outcomes in groups.items()),
    )
    print(f"\n{len(sent) / seconds:.0f} requests a second")
    sys.exit(not all(right for outcomes in groups.values() for right, _ in outcomes))


def good_requests(verb: str, records: list[dict[str, Any]], model: str) -> list[Request]:
    bodies = list(map(json.dumps, records))
    command = [*SEGUE, verb, "-", "--model", model, "--format", "jsonl"]
    run = subprocess.run(
        command, input="\n".join(bodies), text=True, capture_output=True, check=True
    )
    rows = map(json.loads, run.stdout.splitlines())
    return [Request(verb, body, row) for body, row in zip(bodies, rows, strict=True)]


@contextmanager
def serving(model: str) -> Iterator[httpx2.Client]:
    command = [*SEGUE, "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http\S+", line)))
            with httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def send(client: httpx2.Client, request: Request) -> tuple[bool, float]:
    response = client.post(f"/{request.verb}", content=request.body)
    if isinstance(request.expected, str):
        right = response.is_client_error and request.expected in response.json()["error"]
    else:
        right = response.status_code == 200 and is_same(response.json(), request.expected)
    return right, response.elapsed.total_seconds()


def watch_health(client: httpx2.Client, finished: threading.Event) -> list[tuple[bool, float]]:
    outcomes = []
    while not finished.wait(0.1):
        response = client.get("/health")
        outcomes.append((response.status_code == 200, response.elapsed.total_seconds()))
    return outcomes


def is_same(a: Any, b: Any) -> bool:
    """Equal, with numbers to 1e-6: the command line scores in batches, the server one by one."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(is_same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(is_same, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6)
    return a == b


def summary(outcomes: list[tuple[bool, float]]) -> list[int]:
    right, seconds = np.array(outcomes).T
    return [
        len(right),
        int(right.sum()),
        round(1000 * np.median(seconds)),
        round(1000 * max(seconds)),
    ]


if __name__ == "__main__":
    main()
