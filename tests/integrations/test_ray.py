"""Against a real Ray of two cores, which these tests start on the loopback address."""

import inspect
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import pytest
from pyarrow import Table, parquet

import segue
from segue.batch.rows import RowTask
from segue.integrations import ray_engine
from segue.integrations.columns import Scorer
from tests.batch import corpus, tasks
from tests.world_texts import BRIDGE


@pytest.fixture(scope="module")
def ray():
    """Ray reads its settings on import, so no test may import it before this."""
    with ray_engine.connected(None, cpus=2):
        import ray

        yield ray


@pytest.fixture(scope="module")
def model():
    return segue.load("fast")


def test_ray_stays_off_if_its_api_server_cannot_be_held_back(ray, monkeypatch):
    monkeypatch.delattr("ray._private.node.Node.start_api_server")
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    with pytest.raises(segue.SegueError, match="could not start Ray"), ray_engine.connected(None):
        pass


def test_ray_starts_its_api_server_only_by_the_patched_method(ray):
    from ray._private import node

    call = "services.start_api_server("
    assert inspect.getsource(node).count(call) == 1
    assert call in inspect.getsource(node.Node.start_api_server)


def test_its_own_ray_keeps_to_this_machine(ray):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert "dashboard" not in ray._private.worker._global_node.all_processes


def test_every_record_comes_out_once_though_workers_die(ray, model, tmp_path, monkeypatch):
    monkeypatch.setattr(ray_engine, "_BLOCK_BYTES", 50_000)
    monkeypatch.setattr(ray_engine, "BATCHES_A_SHARD", 10)
    rows = corpus.records(1500)
    rows[700]["id"], rows[1000]["id"] = "stall", "poison"
    source, mark = corpus.write(tmp_path / "in.jsonl", rows), tmp_path / "pid"
    task = RowTask(partial(tasks.score_or_stall, model, mark))
    job = ray_engine.Job(task, [str(source), "poison.pdf"], tasks.read_or_die, actors=2)
    with ThreadPoolExecutor(1) as thread:
        shards = job.write_shards(tmp_path / "out", "jsonl", lambda row: "error" in row)
        errors = thread.submit(list, shards)
        while not (mark.exists() or errors.done()):
            time.sleep(0.05)
        if errors.done():
            pytest.fail(f"the job ended before any worker stalled: {errors.result()}")
        os.kill(int(mark.read_text()), signal.SIGKILL)
    death = "the worker process died on this record (signal 9)"
    assert errors.result() == [
        {"id": "poison", "error": death},
        {"id": "first", "error": "read in time"},
        {"id": "poison.pdf", "error": death},
    ]
    files = sorted((tmp_path / "out").iterdir())
    written = [row for file in files for row in corpus.read(file)]
    assert len(files) > 1
    assert [row["id"] for row in written] == [*(row["id"] for row in rows), "first", "poison.pdf"]
    del written[-2:], written[1000], rows[1000]
    expected = [result.score for result in model.score_many(rows)]
    assert [row["score"] for row in written] == pytest.approx(expected, abs=1e-6)


def test_the_command_joins_a_cluster_and_gives_the_local_rows(ray, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "in").mkdir()
    rows = corpus.records(60)
    corpus.write(folder / "a.jsonl", [*rows[:30], "{broken", {"text": "No id. None at all."}])
    parquet.write_table(Table.from_pylist(rows[30:]), folder / "b.parquet")
    (folder / "c.parquet").write_text("not Parquet")
    arguments = ["score", "in", "-m", "fast", "-f", "parquet", "-o"]
    address = ray.get_runtime_context().gcs_address
    command = [sys.executable, "-m", "segue", *arguments, "out", "--ray-address", address]
    joined = subprocess.run([*command, "--engine", "ray"], capture_output=True, text=True)
    local = cli(*arguments, "local.parquet")
    assert (joined.returncode, joined.stdout) == (1, "")
    said = [line for line in joined.stderr.splitlines() if line.startswith("segue:")]
    assert said == local.stderr.splitlines()
    expected = parquet.read_table("local.parquet").to_pylist()
    assert len(expected) == 63
    assert parquet.read_table("out").to_pylist() == [
        row | {"score": pytest.approx(row["score"], abs=1e-6)} for row in expected
    ]


def test_filtering_on_ray_keeps_what_one_machine_keeps(ray, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(ray_engine, "connected", lambda *_: nullcontext())  # it is, already
    french = [{"text": " ".join(own)} for own in (BRIDGE["fr"], BRIDGE["fr"][:2] * 4)]
    source = corpus.write(tmp_path / "in.jsonl", [*corpus.records(60), "{broken", *french])
    for engine in ("ray", "local"):
        more = ["--keep-share", "0.5", "--engine", engine, "-j", "1"]
        assert cli("filter", source, "-o", tmp_path / engine, *more).exit_code == 1
    kept = corpus.read(tmp_path / "ray" / "in.jsonl")
    assert kept == corpus.read(tmp_path / "local" / "in.jsonl")
    assert len(kept) in (31, 32)
    assert kept[-1] == french[0]


def test_the_scorer_works_in_map_batches(ray, model):
    rows = [*corpus.records(10), {"id": 10, "text": "Alone."}]
    scored = ray.data.from_items(rows, override_num_blocks=2).map_batches(
        Scorer, fn_constructor_args=["fast"], compute=ray.data.ActorPoolStrategy(size=1)
    )
    *results, last = sorted(scored.take_all(), key=lambda row: row["id"])
    expected = [model.score(row).score for row in rows[:-1]]
    assert [row["coherence"] for row in results] == pytest.approx(expected, abs=1e-6)
    assert last["coherence_reason"] == "one sentence has no links to judge"


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["in.jsonl", "-o", "mine"], "holds other files than shards, such as notes.txt"),
        (["mine", "-o", "mine/scores"], "overlaps the input"),
        (["in.jsonl", "-o", "out.jsonl", "--resume"], "--resume is for one machine"),
    ],
)
def test_what_cannot_work_is_refused_before_ray_starts(cli, tmp_path, monkeypatch, more, cause):
    monkeypatch.chdir(tmp_path)
    corpus.write(tmp_path / "in.jsonl", corpus.records(2))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("Keep me.")
    result = cli("score", "-m", "fast", "--engine", "ray", *more)
    assert result.exit_code == 2
    assert cause in result.stderr
