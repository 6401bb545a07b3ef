"""Fuzzes the parsers that Segue wrote itself. Needs `pip install atheris`, and Linux or macOS.

    python -m scripts.fuzz --seconds 600 --out /tmp/finds [TARGET...]

A parser may refuse its input with a `SegueError`. Any other exception is a find, and so is a
sentence outside its source, or time that grows faster than the input. Each find is saved in the
folder, and the run goes on. Passing a saved file, in place of targets, replays it.
"""

import argparse
import gc
import os
import sys
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType

import atheris

from scripts.fuzz_targets import TARGETS
from segue.core.errors import SegueError

PARSERS = ("segue.reading", "segue.annotation.sentences", "segue.annotation.annotator")
LONGEST_INPUT = 2000
SLOW_SECONDS = 2
HANG_SECONDS = 60
MEMORY_MB = 2000
GROWTH_BYTES = 5_000
# Readers report any exception as damage, which would hide their own slips.
SLIPS = (AttributeError, TypeError, KeyError, NameError, AssertionError, ZeroDivisionError)


class Finds:
    def __init__(self, folder: Path) -> None:
        self.folder, self.runs, self.seen = folder, Counter[str](), set[str]()

    def seconds_for(self, name: str, data: bytes) -> float:
        self.runs[name] += 1
        start = time.process_time()
        try:
            TARGETS[name].run(data)
        except Exception as error:
            fault = error.__cause__ if isinstance(error, SegueError) else error
            if fault and (fault is error or isinstance(fault, SLIPS)):
                last = traceback.extract_tb(fault.__traceback__)[-1]
                self.save(name, data, f"{type(fault).__name__} at {last.filename}:{last.lineno}")
        return time.process_time() - start

    def save(self, name: str, data: bytes, what: str) -> None:
        if what not in self.seen:
            self.seen.add(what)
            (path := self.folder / f"{name}.{len(self.seen)}").write_bytes(data)
            print(f"{path}: {what}", flush=True)


def repeats(name: str) -> Iterator[tuple[bytes, bytes]]:
    """Short inputs cannot show a quadratic parser, so each token is repeated."""
    target = TARGETS[name]
    for token in target.tokens:
        for unit in (token, token + b"a "):
            yield target.seeds[0][: target.lead], unit


def check_growth(finds: Finds, names: list[str]) -> None:
    for name in names:
        finds.seconds_for(name, TARGETS[name].seeds[0])  # imports what it needs
        for lead, unit in repeats(name):
            short = unit * (GROWTH_BYTES // len(unit))
            if (slow := finds.seconds_for(name, lead + short * 4)) > 0.05 and (
                slow > 10 * finds.seconds_for(name, lead + short)
            ):
                finds.save(name, lead + short * 4, f"{name}: {unit!r} is worse than linear")


def fuzz(finds: Finds, names: list[str], seconds: int) -> None:
    """One run serves all targets: an input's first byte chooses."""
    (corpus := finds.folder / "corpus").mkdir(exist_ok=True)
    for number, name in enumerate(names):
        for index, seed in enumerate(TARGETS[name].seeds):
            finds.seconds_for(name, seed)
            (corpus / f"{name}-{index}").write_bytes(bytes([number]) + seed)
    instrument()
    tokens = {token for name in names for token in TARGETS[name].tokens}
    spelled = ("".join(f"\\x{byte:02x}" for byte in token[:60]) for token in tokens)
    (finds.folder / "tokens").write_text("".join(f'"{token}"\n' for token in spelled))
    deadline = time.monotonic() + seconds

    def one_input(data: bytes) -> None:
        name = names[data[0] % len(names)] if data else names[0]
        if finds.seconds_for(name, data[1:]) > SLOW_SECONDS:
            finds.save(name, data[1:], f"{name}: slow")
        if time.monotonic() > deadline:  # libFuzzer's own limit would leave no time to report
            report(finds)
            os._exit(bool(finds.seen))

    flags = {
        "max_len": LONGEST_INPUT,
        "timeout": HANG_SECONDS,
        "rss_limit_mb": MEMORY_MB,
        "dict": finds.folder / "tokens",
        "artifact_prefix": f"{finds.folder}/",
        "verbosity": 0,
    }
    atheris.Setup([sys.argv[0], str(corpus), *(f"-{k}={v}" for k, v in flags.items())], one_input)
    atheris.Fuzz()


def instrument() -> None:
    """Only the parsers, and only now that the seeds have imported them all."""
    for function in gc.get_objects():
        if isinstance(function, FunctionType) and (function.__module__ or "").startswith(PARSERS):
            atheris.instrument_func(function)


def report(finds: Finds) -> None:
    print(f"{finds.runs.total():,} inputs in {time.process_time():.0f} s of CPU:", dict(finds.runs))
    print(f"{len(finds.seen)} finds", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--growth", action="store_true", help="check growth, and do not fuzz")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"))
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    if (saved := Path(given.targets[0])).is_file():
        TARGETS[saved.stem].run(saved.read_bytes())
        return
    given.out.mkdir(parents=True, exist_ok=True)
    finds = Finds(given.out)
    if given.growth:
        check_growth(finds, given.targets)
        report(finds)
        sys.exit(bool(finds.seen))
    fuzz(finds, given.targets, given.seconds)


if __name__ == "__main__":
    main()
