import itertools
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from segue.batch.isolation import BATCH_RECORDS
from segue.batch.running import run
from segue.batch.workers import BATCHES_AHEAD
from segue.core.errors import SegueWarning, SetupError
from segue.reading.record import BadRecord, Record
from tests.batch import tasks


def records(count, **special):
    return [Record(id=n, text=special.get(f"at{n}", "")) for n in range(count)]


def test_results_keep_the_order_of_the_input():
    given = [*records(3000), BadRecord("x", "unreadable")]
    assert list(run(tasks.obey, given, jobs=3)) == [*range(3000), "unreadable"]
    assert not multiprocessing.active_children()


def test_a_record_that_kills_its_worker_is_the_only_loss():
    results = list(run(tasks.obey, records(200, at37="die", at38="die"), jobs=2))
    death = "the worker process died on this record (signal 9)"
    assert results == [*range(37), death, death, *range(39, 200)]


def test_a_worker_killed_by_chance_costs_nothing(tmp_path):
    given = records(50, at20=f"die once {tmp_path / 'died'}")
    assert list(run(tasks.obey, given, jobs=2)) == list(range(50))
    assert (tmp_path / "died").exists()


def test_workers_that_cannot_live_end_the_run():
    with pytest.raises(SetupError, match=r"keep dying \(exit status 3\)"):
        list(run(tasks.always_die, records(3), jobs=2))


def test_warnings_and_setup_errors_reach_the_caller():
    with (
        pytest.warns(SegueWarning, match="mind the gap"),
        pytest.raises(SetupError, match="no pipeline"),
    ):
        list(run(tasks.obey, records(40, at1="warn", at30="refuse"), jobs=2))
    assert not multiprocessing.active_children()


def test_an_endless_stream_is_read_only_a_little_ahead():
    read = itertools.count()
    results = run(tasks.obey, (Record(id=n, text="") for n in read), jobs=2)
    assert list(itertools.islice(results, 5000)) == list(range(5000))
    results.close()
    assert next(read) <= 5000 + 2 * BATCHES_AHEAD * BATCH_RECORDS
    assert not multiprocessing.active_children()


def test_ctrl_c_while_workers_start_prints_nothing(tmp_path):
    """Each worker presses Ctrl-C for the whole group, before any of its own code has run."""
    press = "import os, sys\nif 'popen_loky' in str(sys.orig_argv): os.killpg(0, 2)\n"
    (tmp_path / "sitecustomize.py").write_text(press)
    result = subprocess.run(
        [sys.executable, "-m", "segue", "score", "-", "-m", "overlap", "-j", "2"],
        input=b"One. Two.",
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (result.returncode, result.stderr) == (130, b"")


def test_each_worker_keeps_to_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    processes = dict(run(tasks.describe_process, records(100), jobs=2))
    assert os.getpid() not in processes
    assert set(processes.values()) == {1}  # one worker may have taken every batch
