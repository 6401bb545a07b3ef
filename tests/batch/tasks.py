"""Tasks for worker processes, which must be able to import them."""

import os
import signal
import time
import warnings
from pathlib import Path

from threadpoolctl import threadpool_info

from segue.core.errors import SegueWarning, SetupError
from segue.reading.paths import read_records
from segue.reading.record import BadRecord


def obey(batch):
    """Gives back each record's id or error, after doing what its text says."""
    for text in (getattr(record, "text", "") for record in batch):
        if text == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        elif text.startswith("die once ") and not (mark := Path(text[9:])).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        elif text == "warn":
            warnings.warn("mind the gap", SegueWarning, stacklevel=1)
        elif text == "refuse":
            raise SetupError("no pipeline")
    return [record.error if isinstance(record, BadRecord) else record.id for record in batch]


def always_die(batch):
    os._exit(3)


def describe_process(batch):
    import numpy  # noqa: F401 (loads the BLAS whose threads are counted)

    return [(os.getpid(), max(pool["num_threads"] for pool in threadpool_info()))] * len(batch)


def read_or_die(file):
    if file == "poison.pdf":
        yield BadRecord("first", "read in time")
        os.kill(os.getpid(), signal.SIGKILL)
    yield from read_records([file])


def score_or_stall(model, mark, records):
    """Scores, but dies on the record "poison", and the first time waits to be killed at "stall"."""
    for record in records:
        if record.id == "poison":
            os.kill(os.getpid(), signal.SIGKILL)
        if record.id == "stall" and not mark.exists():
            mark.with_suffix(".new").write_text(str(os.getpid()))
            mark.with_suffix(".new").rename(mark)
            time.sleep(300)
    return model.score_records(records)
