"""How long short requests wait beside one request of markup, and what unread answers cost.

It starts a server on the loopback address. Memory is read from /proc, so this needs Linux.
"""

import json
import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from statistics import median

from benchmarks.common import print_table
from benchmarks.server_load import Request, megabytes, send, serving

SHORT = Request("score", json.dumps({"text": "It rained all day. The match was put off."}), "")
PARAGRAPH = "Pump {n} stands in {bold} by the gate. The crew checks {code} on it, as {link} asks."
MARKS = {
    "markdown": ("{}\n\n", "**the yard**", "`valve`", "[the guide](https://a.example)"),
    "html": ("<p>{}</p>\n", "<b>the yard</b>", "<code>valve</code>", '<a href="g">the guide</a>'),
    "rst": ("{}\n\n", "**the yard**", "``valve``", "`the guide <https://a.example>`__"),
    "latex": ("{}\n\n", r"\textbf{the yard}", r"\texttt{valve}", r"\href{g}{the guide}"),
}
LONGEST_WAIT, MOST_TIMES = 0.3, 10


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--bytes", type=int, default=1_000_000)
    args = parser.parse_args()
    rows, is_met = [], True
    with serving(args.model, "--queue", "4") as (port, pid), ThreadPoolExecutor(1) as pool:
        alone = median(send(port, SHORT).seconds for _ in range(20))
        before = megabytes(pid)
        print(
            f"30 unread answers of 15 MB take the server from {before} to {unread(port, pid)} MB.\n"
        )
        for markup in MARKS:
            send(port, long_request(markup, 1000))  # imports its reader
            long, waits = pool.submit(send, port, long_request(markup, args.bytes)), []
            while not long.done():
                waits.append(send(port, SHORT).seconds)
                time.sleep(0.05)
            assert long.result().status == 200
            is_met &= max(waits) <= max(LONGEST_WAIT, MOST_TIMES * alone)
            times = (alone, median(waits), max(waits))
            rows.append(
                [markup, f"{long.result().seconds:.1f}", *(f"{1000 * t:.0f}" for t in times)]
            )
    print_table(["markup", "its own s", "alone ms", "median wait ms", "longest wait ms"], rows)
    sys.exit(not is_met)


def long_request(markup: str, size: int) -> Request:
    frame, bold, code, link = MARKS[markup]
    paragraph = frame.format(PARAGRAPH.format(n="NUMBER", bold=bold, code=code, link=link))
    text = "".join(paragraph.replace("NUMBER", f"{n:06}") for n in range(size // len(paragraph)))
    return Request("score", json.dumps({"text": text, "markup": markup}), "")


def unread(port: int, pid: int) -> int:
    """The server's memory while no client reads its answer."""
    body = json.dumps(json.loads(SHORT.body) | {"blob": "x" * 15_000_000})
    with ExitStack() as stack:
        for _ in range(30):
            connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", port)))
            with suppress(OSError):  # a refusal may come before the upload's end
                connection.request("POST", "/score?keep=blob", body)
                stack.enter_context(connection.getresponse())
        return megabytes(pid)


if __name__ == "__main__":
    main()
