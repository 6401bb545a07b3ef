"""`segue indices`"""

from functools import partial
from typing import Annotated, Literal

from typer import Option

from segue.cli import options as opt
from segue.cli.outputs import format_for, protect
from segue.cli.session import session, started
from segue.core.errors import SetupError

Format = Literal["csv", "jsonl", "parquet"]


def indices(
    paths: opt.Paths = None,
    format: Annotated[
        Format | None,
        Option("--format", "-f", help="By default as the ending of --output says, or CSV."),
    ] = None,
    output: opt.Output = None,
    jobs: opt.Jobs = None,
    keep: opt.Keep = None,
    language: Annotated[
        str | None,
        Option(metavar="en", help="Read every text as English, whatever it looks like."),
    ] = None,
    pipeline: Annotated[
        str | None, Option(metavar="NAME_OR_DIR", help="An English spaCy pipeline to parse with.")
    ] = None,
    *,
    reading: opt.InputOptions,
) -> None:
    """Tabulate the classic indices of cohesion, under TAACO's names: a row for each text."""
    with session() as current:
        from segue.batch.rows import RowTask
        from segue.batch.running import run
        from segue.cohesion.rows import COUNTS, index_records, numeric_columns
        from segue.reporting.formats import write_csv, write_json_lines
        from segue.reporting.scores import write_parquet

        format = format_for(output, format, Format)
        if format == "parquet" and not output:
            raise SetupError("--format parquet needs --output to name a file")
        records = current.read(paths, reading)
        protect(pipeline)
        own = ("id", *numeric_columns(), "reason", "error", "signature")
        verb = partial(index_records, language=language, pipeline=pipeline)
        task = RowTask(verb, opt.names(keep), (*own, "warnings"))
        columns = [*own, *task.kept.values()]
        with current.writing(output) as out:
            rows = current.noting_empty_fields(current.watched(run(task, records, jobs)), task.kept)
            if format == "jsonl":
                write_json_lines(rows, out)
            elif format == "csv":
                write_csv(started(rows), columns, out)
            else:
                types = {n: "int64" if n in COUNTS else "float64" for n in numeric_columns()}
                write_parquet(rows, columns, types, out.buffer)
