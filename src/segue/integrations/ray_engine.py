"""`segue score --engine ray`: files -> batches of records -> actors -> rows or shards.

A row of the Ray dataset is a whole batch, packed as a worker's reply. So Segue's own readers and
writers do the work, and records, errors and scores are the same as on one machine.
"""

import logging
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from segue.atomic import replacing
from segue.batch.isolation import in_batches
from segue.batch.rows import Row, RowTask
from segue.batch.workers import Batch, Workers, keep_to_one_thread, opened, reply
from segue.core.errors import SetupError
from segue.extras import needing
from segue.filtering.corpus import Corpus, Parts
from segue.filtering.verdicts import REST_OF_FILE
from segue.progress import track
from segue.reading.paths import STDIN, find_files, is_litter, read_records
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reporting.scores import write_rows

Read = Callable[[str], Iterator[Record | BadRecord]]
BATCHES_A_SHARD = 1000
_BLOCK_BYTES = 1 << 19  # small, so that even one file keeps every actor busy
_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_BACKEND_LOG_LEVEL": "fatal"}
# Despite its name, the first keeps Ray to the loopback address on every system.
_LOCAL = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_worker_niceness": "0"}
_SHARD = re.compile(r"part-\d+-\d+\.\w+")


@contextmanager
def connected(address: str | None, cpus: int | None = None) -> Iterator[None]:
    """Joins a cluster, or starts a Ray of its own, which talks to no other machine."""
    for name, value in (_QUIET if address else _QUIET | _LOCAL).items():
        os.environ.setdefault(name, value)
    with needing("ray", "--engine ray"):
        import ray
        import ray.data
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address:
            ray.init(address, **quiet)
        else:
            # Even with the dashboard and statistics off, this server asks cloud metadata hosts.
            # Ray has no public switch for it, so pyproject.toml caps the version.
            # Told that there are no TPUs, Ray does not ask Google's host about them either.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init(
                    "local", num_cpus=cpus, resources={"TPU": 0}, include_dashboard=False, **quiet
                )
    except Exception as error:  # a start that times out raises a bare one
        action = f"join the Ray cluster at {address}" if address else "start Ray"
        raise SetupError(f"could not {action}: {_first_line(error)}") from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    try:
        with redirect_stdout(sys.stderr):  # Ray prints its news of dead workers
            yield
    except ray.exceptions.RayError as error:
        raise SetupError(f"Ray gave up: {_first_line(error)}") from error
    finally:
        ray.shutdown()


@dataclass(frozen=True)
class Job:
    task: RowTask
    files: Sequence[str]
    read: Read
    """A file's records. It pickles, as the task does."""
    actors: int | None = None
    """By default, as many as the cluster has cores for."""

    @classmethod
    def of_paths(
        cls, task: RowTask, paths: Sequence[str], options: ReadOptions, actors: int | None
    ) -> "Job":
        if STDIN in paths:
            raise SetupError("--engine ray reads files and folders, not standard input")
        files = find_files(paths, any_name=bool(options.input_format))
        return cls(task, files, partial(_records_of, options, len(files) == 1), actors)

    def rows(self) -> Iterator[Row]:
        """Every row, in the input's order."""
        return track(opened(_replies(self._scored())), "records")

    def write_shards(
        self, folder: Path, format: str, is_notable: Callable[[Row], bool]
    ) -> Iterator[Row]:
        """The cluster writes the rows, and sends back only the notable. Shards sort in order."""
        import ray.data

        with replacing(folder) as partial_folder:
            partial_folder.mkdir()
            kept = list(self.task.kept.values())
            write = partial(_write_shard, partial_folder, format, kept, is_notable)
            written = self._scored().map_batches(
                lambda batch: {"reply": [reply(write, batch)]},
                batch_size=BATCHES_A_SHARD,
                compute=ray.data.TaskPoolStrategy(self._helpers()),
                num_cpus=0,
            )
            yield from filter(None, track(opened(_replies(written)), "records"))

    def _scored(self) -> Any:
        import ray.data

        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        context.execution_options.preserve_order = True
        context.target_max_block_size = _BLOCK_BYTES
        pool = (
            ray.data.ActorPoolStrategy(size=self.actors)
            if self.actors
            else ray.data.ActorPoolStrategy(min_size=1, initial_size=_cores())
        )
        items = [{"number": number, "file": file} for number, file in enumerate(self.files)]
        # Reading and writing reserve no core, or a cluster full of actors would never do them.
        return (
            ray.data.from_items(items, override_num_blocks=len(items))
            .flat_map(
                _Reader,
                fn_constructor_args=[Path.cwd(), self.read],
                compute=ray.data.ActorPoolStrategy(size=min(self._helpers(), len(items))),
                num_cpus=0,
            )
            .map(
                _Scorer,
                fn_constructor_args=[self.task],
                compute=pool,
                num_cpus=1,
            )
        )

    def _helpers(self) -> int:
        return max(1, (self.actors or _cores()) // 4)


def corpus_rows(
    address: str | None, actors: int | None, task: RowTask, corpus: Corpus, parts: Parts
) -> Iterator[Row]:
    """The engine of `segue filter`."""
    # A file that kills its reader gives a row with the file's name for its id.
    if by_name := {f"{index}:{REST_OF_FILE}": (index, numbers) for index, numbers in parts}:
        with connected(address, actors):
            yield from Job(task, list(by_name), partial(_part_of, corpus, by_name), actors).rows()


def _part_of(
    corpus: Corpus, by_name: dict[str, tuple[int, Sequence[int]]], name: str
) -> Iterator[Record | BadRecord]:
    return corpus.records(*by_name[name])


def check_shard_folder(folder: Path, inputs: Sequence[str]) -> None:
    """Writing replaces the folder, so it must hold nothing but earlier shards."""
    target = folder.resolve()
    for source in (Path(path).resolve() for path in inputs):
        if source.is_relative_to(target) or target.is_relative_to(source):
            raise SetupError(f"--output {folder} overlaps the input; name another folder")
    names = sorted(path.name for path in folder.iterdir()) if folder.is_dir() else []
    if other := next(
        (name for name in names if not (_SHARD.fullmatch(name) or is_litter(name))), None
    ):
        raise SetupError(f"{folder} holds other files than shards, such as {other}")


class _Scorer:
    def __init__(self, task: RowTask) -> None:
        keep_to_one_thread()
        self._task, self._worker = task, _worker_if_restarted(task)

    def __call__(self, row: Row) -> Row:
        return row | {"reply": reply(self._score, row["reply"])}

    def _score(self, packed: bytes) -> list[Row]:
        batch = list(opened([packed]))
        return list(opened(self._worker.replies(batch))) if self._worker else self._task(batch)


class _Reader:
    def __init__(self, folder: Path, read: Read) -> None:
        if folder.is_dir():
            os.chdir(folder)  # ids name files as they were given
        self._read, self._worker = read, _worker_if_restarted(partial(_try_reading, read))

    def __call__(self, item: Row) -> Iterator[Row]:
        has_ended = False

        def next_batch(batches: Iterator[Batch]) -> Batch:
            nonlocal has_ended
            has_ended = True  # unless a batch comes
            batch = next(batches, [])
            has_ended = not batch
            return batch

        batches = in_batches(self._records(item["file"]), growing=True)
        for number in count():
            yield {"place": f"{item['number']:06}-{number:08}", "reply": reply(next_batch, batches)}
            if has_ended:
                return

    def _records(self, file: str) -> Iterator[Record | BadRecord]:
        deaths, readable = [], None
        if self._worker:
            with TemporaryDirectory() as folder:
                (tally := Path(folder, "tally")).touch()
                deaths = list(opened(self._worker.replies([Record(id=file, text=str(tally))])))
                readable = tally.stat().st_size if deaths else None
        yield from islice(self._read(file), readable)
        yield from deaths


def _worker_if_restarted(task: Callable[[Batch], Sequence[Any]]) -> Workers | None:
    """Ray gives a dead actor's work to it again, for ever. So a restarted one uses a process
    of its own, where a record that kills costs only itself."""
    import ray

    return Workers(task, 1) if ray.get_runtime_context().was_current_actor_reconstructed else None


def _try_reading(read: Read, batch: Batch) -> Batch:
    """Reads the file that a record names, and adds a byte to a tally for each record in it."""
    if isinstance(order := batch[0], BadRecord):
        return batch
    with warnings.catch_warnings(action="ignore"), Path(str(order.text)).open("wb", 0) as tally:
        for _ in read(str(order.id)):
            tally.write(b".")
    return []


def _records_of(options: ReadOptions, is_only: bool, file: str) -> Iterator[Record | BadRecord]:
    try:
        yield from read_records([file], options)
    except SetupError as error:
        if is_only:
            raise
        yield BadRecord(file, str(error))


def _write_shard(
    folder: Path, format: str, kept: Sequence[str], is_notable: Callable[[Row], bool], batch: Row
) -> list[Row | None]:
    """The name comes from the input, so a retried task replaces its own shard."""
    if not folder.is_dir():
        raise SetupError(f"{folder.parent} must be on a file system that every node shares")
    rows = list(opened(batch["reply"]))
    if rows:
        shard = folder / f"part-{batch['place'][0]}.{format}"
        with replacing(shard) as file, file.open("w", encoding="utf-8", newline="") as out:
            write_rows(rows, format, kept, out)
    return [row if is_notable(row) else None for row in rows]


def _replies(dataset: Any) -> Iterable[bytes]:
    return (row["reply"] for row in dataset.iter_rows())


def _cores() -> int:
    import ray

    return max(1, int(ray.cluster_resources().get("CPU", 1)))


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
