"""Segue and its peers on the same documents in one run: speed beside accuracy.

python -m benchmarks.speed --data DIR --peers DIR

The peers are installed under --peers on the first run, each in an environment of its own. Speed is
tokens a second of CPU time, on one thread. The scorers take turns, so that all meet the same noise.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import spacy

import segue
from benchmarks.common import WINDOWS_A_FILE, arguments, print_table, prose_windows, with_parses
from segue.annotation.annotator import segment
from segue.batch.workers import keep_to_one_thread
from segue.evaluation.shuffles import Protocol, measure, summarise
from segue.languages import ENGLISH
from segue.learning.multiple_ranks import Example, choose_setting, discrimination
from segue.learning.permutations import permutations_for, with_original
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import spacy_package
from segue.reading.record import Record

MODELS = ("fast", "grid", "light")
REQUIREMENTS = {
    "Trunajod": ["TRUNAJOD==0.1.1", f"spacy=={version('spacy')}"],
    "TextDescriptives": ["textdescriptives==2.8.4"],
    "SentenceTransformers": ["sentence-transformers", "torch==2.13.0"],
}
WITH_VECTORS = spacy_package(
    "en_core_web_md",
    "3.8.0",
    "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    megabytes=33,
    licence="MIT",
)
PROTOCOL = Protocol(tasks=["discrimination"])
ROUNDS, WARM_UP_A_FILE, GRAPH_VARIANTS = 5, 3, 6
RECORDS_FOR_COMMAND = 50_000


def peer_python(folder: Path, name: str) -> Path:
    python, ready = folder / name / "bin" / "python", folder / name / "ready"
    if not ready.exists():
        venv.create(folder / name, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *REQUIREMENTS[name]], check=True)
        ready.touch()
    return python


def orders_of(record: Record) -> np.ndarray:
    """The written order and the very shuffles that Segue's evaluation draws."""
    document = segment(record, ENGLISH)
    count, seed = PROTOCOL.n_permutations, PROTOCOL.seed
    return with_original(permutations_for(document, (), "uniform", count, seed))


def race(commands: dict[str, list], rounds: list[list[Record]], at_once: int) -> dict[str, tuple]:
    """For each contestant, its seconds and its values. The first round only warms it up."""
    script, pipe = Path(__file__).with_name("contestants.py"), subprocess.PIPE
    with ExitStack() as stack, ThreadPoolExecutor(at_once) as threads:
        processes = {
            name: stack.enter_context(
                subprocess.Popen([python, "-P", script, *rest], stdin=pipe, stdout=pipe, text=True)
            )
            for name, (python, *rest) in commands.items()
        }

        def turn(name: str, line: str) -> tuple[float, list]:
            print(line, file=processes[name].stdin, flush=True)
            return json.loads(processes[name].stdout.readline())

        replies = []
        for records in rounds:
            line = json.dumps([(r.sentences, orders_of(r).tolist()) for r in records])
            replies.append(list(threads.map(turn, commands, [line] * len(commands))))
    return {
        name: (sum(seconds for seconds, _ in own), [v for _, values in own for v in values])
        for name, own in zip(commands, zip(*replies[1:], strict=True), strict=True)
    }


def command_rate(data: Path, count: int) -> float:
    """Tokens a second of the whole `segue score --model fast`, on records of ten sentences."""
    texts = [" ".join(r.sentences) for own in prose_windows(data, "test", 10).values() for r in own]
    sizes = list(map(len, spacy.blank("en").pipe(texts)))
    with tempfile.TemporaryDirectory() as folder:
        records = enumerate(islice(cycle(texts), count))
        lines = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in records)
        (source := Path(folder, "in.jsonl")).write_text(lines)
        options = ["--model", "fast", "--format", "jsonl", "--output", Path(folder, "out.jsonl")]
        before = os.times()
        subprocess.run([sys.executable, "-m", "segue", "score", source, *options], check=True)
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return sum(islice(cycle(sizes), count)) / seconds


def best_column(examples: list[Example]) -> float:
    """Of a peer's several measures, the one that does best on these very texts."""
    columns = np.eye(examples[0].vectors.shape[1])
    return max(np.divide(*discrimination(examples, column).sum(axis=0)) for column in columns)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="a folder for their environments")
    parser.add_argument("--windows", type=int, default=WINDOWS_A_FILE, help="from each file")
    parser.add_argument("--at-once", type=int, default=1, help="scorers that run side by side")
    parser.add_argument("--quick", action="store_true", help="of the peers, only TRUNAJOD")
    parser.add_argument("--model", action="append", help=f"by default {', '.join(MODELS)}")
    parser.add_argument("--records", type=int, default=RECORDS_FOR_COMMAND, help="for the command")
    given = parser.parse_args()
    models = given.model or MODELS
    keep_to_one_thread()
    os.environ["TQDM_DISABLE"] = "1"

    warm_up, tests = (
        [record for own in prose_windows(given.data, split, count=count).values() for record in own]
        for split, count in (("dev", WARM_UP_A_FILE), ("test", given.windows))
    )
    rounds = [tests[start::ROUNDS] for start in range(ROUNDS)]
    tests = [record for records in rounds for record in records]
    tokenizer = spacy.blank("en")
    tokens = sum(len(tokenizer(" ".join(record.sentences))) for record in tests)
    peers = {
        "SentenceTransformers": "sentence-transformers/all-MiniLM-L6-v2",
        "TextDescriptives": folder_of(WITH_VECTORS),
        "Trunajod": folder_of(ENGLISH.pipeline),
    }
    if given.quick:
        peers = {"Trunajod": peers["Trunajod"]}
    commands = {name: [peer_python(given.peers, name), name, what] for name, what in peers.items()}
    commands |= {name: [sys.executable, "Segue", name] for name in reversed(models)}
    results = race(commands, [warm_up, *rounds], given.at_once)

    def examples(peer: str, columns: slice = slice(None)) -> list[Example]:
        values = zip(tests, results[peer][1], strict=True)
        return [Example(orders_of(record), np.array(own)[:, columns]) for record, own in values]

    def row(label: str, name: str, accuracy: float) -> list[str]:
        seconds = results[name][0]
        ratio = results["Trunajod"][0] / seconds
        return [label, f"{tokens / seconds:,.0f}", f"{ratio:.2f}", f"{100 * accuracy:.1f}"]

    def rows():
        for name in models:
            model = segue.load(name)
            [counts] = measure(
                [model], with_parses(tests) if model.scorer.needs_parse else tests, PROTOCOL
            )
            yield row(f"Segue `{name}`", name, summarise(counts)["discrimination"])
        rate = command_rate(given.data, given.records)
        ratio = rate * results["Trunajod"][0] / tokens
        yield ["`segue score --model fast`", f"{rate:,.0f}", f"{ratio:.2f}", ""]
        graphs = examples("Trunajod", slice(GRAPH_VARIANTS))
        yield row("TRUNAJOD, entity graph", "Trunajod", best_column(graphs))
        grids = examples("Trunajod", slice(GRAPH_VARIANTS, None))
        yield row("TRUNAJOD, entity grid", "Trunajod", choose_setting(grids, "standard")[1])
        for label, name in (
            ("TextDescriptives", "TextDescriptives"),
            ("sentence-transformers, adjacent cosines", "SentenceTransformers"),
        ):
            if name in results:
                yield row(label, name, best_column(examples(name)))

    print(f"{len(tests):,} windows, {tokens:,} tokens")
    print_table(["scorer", "tokens a second", "times TRUNAJOD", "discrimination"], rows())


if __name__ == "__main__":
    main()
