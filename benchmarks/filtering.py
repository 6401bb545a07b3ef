"""`segue filter` on many short records: its rate beside `segue score`'s, its memory, and a kill.

The times are CPU seconds of whole commands. Short records are the worst case, since the work on
each record counts for most beside the model's. It reads /proc, so it needs Linux.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from xopen import xopen

from benchmarks.common import print_table

SEGUE = [sys.executable, "-m", "segue"]
NOUNS = ("bridge", "river", "council", "harvest", "letter", "storm", "engine", "market", "school")
VERBS = ("closed", "opened", "failed", "changed", "returned", "waited", "grew")


def write_records(file: Path, count: int) -> None:
    with xopen(file, "w") as lines:
        for n in range(count):
            pair = [f"The {NOUNS[n % 9]} {VERBS[n % 7]} in {n}.", f"Then it {VERBS[n % 5]}."]
            lines.write(json.dumps({"id": n, "sentences": pair}) + "\n")


def measured(command: list[str], kill_when: Callable[[], bool] = bool) -> tuple[float, float]:
    """CPU seconds, and the peak of memory in MB."""
    process, peak = subprocess.Popen([*SEGUE, *command], stdout=subprocess.DEVNULL), 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        status = Path(f"/proc/{process.pid}/status").read_text()
        peak = max([peak, *map(int, re.findall(r"VmHWM:\s+(\d+)", status))])
        if kill_when():
            os.kill(process.pid, 9)
        time.sleep(0.1)
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode != (-9 if kill_when() else 0):
        sys.exit(f"segue {command[0]} ended with status {process.returncode}")
    return ended[2].ru_utime + ended[2].ru_stime, peak / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument(
        "--compared", type=int, default=50_000, help="records for each of the commands compared"
    )
    given = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, model = Path(name), ["--model", given.model]
        few, packed, everything = (
            f"{folder}/{n}" for n in ("a.jsonl", "a.jsonl.zst", "b.jsonl.zst")
        )
        for file in (few, packed, everything):
            write_records(Path(file), given.records if file == everything else given.compared)
        to, plain_to, packed_to = (
            ["--keep-share", "0.5", "-o", f"{folder}/kept{n}", "--dropped", f"{folder}/dropped{n}"]
            for n in ("", 1, 2)
        )
        journal = folder / ".kept.resume" / "scores"

        def is_well_under_way() -> bool:  # an entry has about 55 bytes
            return journal.exists() and journal.stat().st_size > 20 * given.records

        compared = {
            "`score`, to standard output": ["score", few, *model, "-f", "jsonl"],
            "`filter`": ["filter", few, *model, *plain_to],
            "`filter`, zstd": ["filter", packed, *model, *packed_to],
        }
        with ThreadPoolExecutor() as threads:  # side by side, so that both meet the same noise
            runs = dict(zip(compared, threads.map(measured, compared.values()), strict=True))
        runs["`filter`, zstd, until killed"] = measured(
            ["filter", everything, *model, *to], is_well_under_way
        )
        done = journal.read_bytes().count(b"\n")
        runs["`filter --resume`, zstd"] = measured(["filter", everything, *model, *to, "--resume"])
        times = np.zeros(given.records, dtype=int)
        for side in ("kept", "dropped"):
            with xopen(folder / side / "b.jsonl.zst") as lines:
                np.add.at(times, [json.loads(line)["id"] for line in lines], 1)
    counts = (*[given.compared] * 3, done, given.records - done)
    print_table(
        ["command", "records scored", "CPU s", "peak MB"],
        (
            [command, f"{count:,}", f"{seconds:.1f}", f"{peak:.0f}"]
            for (command, (seconds, peak)), count in zip(runs.items(), counts, strict=True)
        ),
    )
    scoring, filtering, unpacking, *_ = (seconds for seconds, _ in runs.values())
    print(f"\n`filter` runs at {scoring / filtering:.0%} of `score`'s rate.")
    print(f"On zstd it runs at {filtering / unpacking:.0%} of its rate on plain JSON Lines.")
    print(f"{(times == 1).sum():,} of {given.records:,} records came out exactly once.")
    sys.exit(bool((times != 1).any()))


if __name__ == "__main__":
    main()
