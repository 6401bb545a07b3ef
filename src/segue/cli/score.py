"""`segue score`"""

from functools import partial
from typing import Annotated

from typer import Option

from segue.cli import options as opt
from segue.cli.outputs import format_for, is_file
from segue.cli.score_output import Format, ScoreOutput
from segue.cli.session import session


def score(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    format: Annotated[Format | None, opt.format_option()] = None,
    output: opt.Output = None,
    jobs: opt.Jobs = None,
    resume: opt.Resume = False,
    engine: opt.Engine = "local",
    ray_address: opt.RayAddress = None,
    keep: opt.Keep = None,
    fail_under: Annotated[
        float | None,
        Option(
            min=0, max=1, metavar="X", help="Exit with 3 if a text scores below X, or has no score."
        ),
    ] = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Score each text from 0 to 1: higher hangs together better."""
    with session() as current:
        from segue.batch.resuming import ResumableRun
        from segue.batch.rows import RowTask
        from segue.batch.running import run

        format = format_for(output, format, Format)
        records = current.read(paths, reading)
        loaded = loading.load(model)
        task = RowTask(loaded.score_records, opt.names(keep))
        results = ScoreOutput(current, output, format, task.kept, fail_under)
        on_ray = engine == "ray" or ray_address is not None
        results.check(resume, on_ray)
        if on_ray:
            from segue.integrations.ray_engine import Job

            job = Job.of_paths(task, paths or ["-"], reading.for_readers(), jobs)
            results.from_ray(job, paths or [], ray_address)
        elif output and is_file(output):
            settings = opt.by_flag(reading, keep=task.keep)
            resumable = ResumableRun(
                output, settings, loaded.signature, partial(run, task, jobs=jobs)
            )
            with resumable.finished(records, resume, results.watch, format == "jsonl") as rows:
                results.write(rows)
        else:
            results.write(results.watched(run(task, records, jobs)))
        results.finish()
