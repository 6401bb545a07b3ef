"""Many clients at once, against a server that this script starts on the loopback address.

A tenth of their requests are bad, and a tenth abandoned. They run with and without one more client,
which sends books. Memory is read from /proc, so this needs Linux.
"""

import json
import math
import random
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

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
    expected: dict[str, Any] | str | None
    """The command line's row, or words that the error must hold. With None, the client leaves."""


class Outcome(NamedTuple):
    status: int
    answer: Any
    seconds: float


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--requests", type=int, default=1000, help="in each round")
    parser.add_argument("--book", type=int, default=5000, help="sentences")
    args = parser.parse_args()
    texts = [text for file in read_prose(args.data, "test").values() for text in file]
    passages = [" ".join(s.text for s in window) for window in windows_of(texts, 6, args.book)]
    book = {"id": "book", "text": "\n\n".join(passages[: args.book // 6])}
    tenth = args.requests // 10
    records = [{"id": i, "text": text} for i, text in enumerate(passages[:tenth])]
    good = [request for verb in VERBS for request in good_requests(verb, records, args.model)]
    requests = [
        *islice(cycle(good), args.requests - 2 * tenth),
        *(Request(*bad) for bad in islice(cycle(BAD), tenth)),
        *(request._replace(expected=None) for request in good[::3]),
    ]
    random.Random(0).shuffle(requests)

    rows, books, medians, faults = [], [], {}, 0
    with serving(args.model) as (port, pid), ThreadPoolExecutor(args.clients) as pool:
        for name in ("books, to warm up", "no books", "books"):
            books_before = len(books)
            with sending_books(port, json.dumps(book) if name != "no books" else None, books):
                outcomes = list(pool.map(partial(send, port), requests))
            waited = [(r, o) for r, o in zip(requests, outcomes, strict=True) if o]
            wrong = sum(not is_right(request, outcome) for request, outcome in waited)
            failed = sum(outcome.status >= 500 for _, outcome in waited)
            waits = [1000 * outcome.seconds for _, outcome in waited if outcome.status == 200]
            medians[name], faults = np.median(waits), faults + wrong
            times = [f"{medians[name]:,.0f}", f"{max(waits):,.0f}"]
            rows.append(
                [
                    name,
                    len(waited),
                    wrong,
                    failed,
                    *times,
                    len(books) - books_before,
                    megabytes(pid),
                ]
            )
    header = [
        "round",
        "answered",
        "wrong",
        "5xx",
        "median ms",
        "slowest ms",
        "books done",
        "server MB",
    ]
    print_table(header, rows)
    [expected] = good_requests("score", [book], args.model) if books else [Request("", "", None)]
    faults += (wrong := sum(not is_right(expected, outcome) for outcome in books))
    print(f"\n{wrong} of {len(books)} books were answered wrongly.")
    print(f"Books make the median wait {medians['books'] / medians['no books']:.2f} times as long.")
    sys.exit(bool(faults))


def good_requests(verb: str, records: list[dict[str, Any]], model: str) -> list[Request]:
    bodies = list(map(json.dumps, records))
    command = [*SEGUE, verb, "-", "--model", model, "--format", "jsonl"]
    run = subprocess.run(
        command, input="\n".join(bodies), text=True, capture_output=True, check=True
    )
    rows = map(json.loads, run.stdout.splitlines())
    return [Request(verb, body, row) for body, row in zip(bodies, rows, strict=True)]


@contextmanager
def serving(model: str, *options: str) -> Iterator[tuple[int, int]]:
    """Its port and its process id."""
    command = [*SEGUE, "serve", "--port", "0", "--model", model, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127.0.0.1:(\d+)", line) for line in server.stderr or ())
            yield int(next(filter(None, found))[1]), server.pid
        finally:
            server.terminate()


@contextmanager
def sending_books(port: int, body: str | None, outcomes: list[Outcome]) -> Iterator[None]:
    """One after another. The one that is under way at the end is abandoned."""
    connection = HTTPConnection("127.0.0.1", port)
    connection.connect()
    line, connection.auto_open = connection.sock, False

    def keep_sending() -> None:
        with suppress(OSError, HTTPException):
            while body:
                outcomes.append(exchange(connection, "score", body))

    thread = threading.Thread(target=keep_sending)
    thread.start()
    try:
        yield
    finally:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)
        thread.join()
        connection.close()


def send(port: int, request: Request) -> Outcome | None:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        if request.expected is not None:
            return exchange(connection, request.verb, request.body)
        connection.request("POST", f"/{request.verb}", request.body)
        time.sleep(0.01)
        return None


def exchange(connection: HTTPConnection, verb: str, body: str) -> Outcome:
    start = time.perf_counter()
    connection.request("POST", f"/{verb}", body)
    response = connection.getresponse()
    answer = response.read()
    seconds = time.perf_counter() - start
    return Outcome(response.status, json.loads(answer) if response.status < 500 else None, seconds)


def is_right(request: Request, outcome: Outcome) -> bool:
    if isinstance(request.expected, str):
        return 400 <= outcome.status < 500 and request.expected in outcome.answer["error"]
    return outcome.status == 200 and is_same(outcome.answer, request.expected)


def megabytes(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1024


def is_same(a: Any, b: Any) -> bool:
    """Equal, with numbers to 1e-6: the command line scores in batches, the server one by one."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(is_same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(is_same, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6)
    return a == b


if __name__ == "__main__":
    main()
