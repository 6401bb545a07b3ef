"""`segue score`"""

from enum import StrEnum
from typing import Annotated

from typer import Option

from segue.cli import options as opt
from segue.cli.score_output import Format, ScoreOutput
from segue.cli.session import session


class Engine(StrEnum):
    local = "local"
    ray = "ray"


def score(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    format: Annotated[
        Format, Option("--format", "-f", help="How results are written.")
    ] = Format.table,
    output: opt.Output = None,
    jobs: opt.Jobs = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on where a stopped run with this --output left off.")
    ] = False,
    engine: Annotated[
        Engine, Option(help="With ray, an --output with no suffix is a folder of shards.")
    ] = Engine.local,
    ray_address: Annotated[
        str | None, Option(metavar="ADDRESS", help="Join this Ray cluster, and start none.")
    ] = None,
    keep: opt.Keep = None,
    fail_under: Annotated[
        float | None,
        Option(min=0, max=1, metavar="X", help="Exit with 3 if a text scores below X."),
    ] = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Score each text from 0 to 1: higher hangs together better."""
    with session() as current:
        from segue.batch.journal import StampedTask
        from segue.batch.rows import RowTask
        from segue.batch.running import run

        records = current.read(paths, reading)
        results = ScoreOutput(current, paths or ["-"], output, format, opt.names(keep), fail_under)
        on_ray = engine == Engine.ray or ray_address is not None
        results.check(resume, on_ray)
        loaded = loading.load(model)
        task = RowTask(loaded.score_records, results.kept)
        if on_ray:
            from segue.integrations.ray_engine import Job

            options = reading.for_readers()
            results.from_ray(Job(task, results.inputs, options, jobs), ray_address)
        elif results.is_file:
            stamped = StampedTask(task, loaded.signature)
            results.through_journal(stamped, records, jobs, resume)
        else:
            results.write(results.watched(run(task, records, jobs)))
