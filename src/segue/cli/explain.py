"""`segue explain`"""

from typing import Annotated, Literal

from segue.cli import options as opt
from segue.cli.outputs import format_for
from segue.cli.session import session, started

COLUMNS = (
    "id",
    "score",
    "sentences",
    "links",
    "findings",
    "moves",
    "reason",
    "error",
    "signature",
    "cause",
    "aspects",
    "language",
)
Format = Literal["table", "jsonl", "csv", "html"]


def explain(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    format: Annotated[Format | None, opt.format_option("html is a report in one file.")] = None,
    output: opt.Output = None,
    jobs: opt.Jobs = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Show each link's strength, what a reader will trip on, and what would help."""
    with session() as current:
        from segue.batch.rows import RowTask
        from segue.batch.running import run
        from segue.reporting.explanation import write_explanations
        from segue.reporting.formats import write_csv, write_json_lines
        from segue.reporting.html.report import ReportTask, write_report

        format = format_for(output, format, Format)
        records = current.read(paths, reading)
        loaded = loading.load(model)
        is_report = format == "html"
        task = ReportTask(loaded) if is_report else RowTask(loaded.explain_records)
        with current.writing(output) as out:
            rows = started(current.watched(run(task, records, jobs)))
            if is_report:
                write_report(rows, out, paths or (), current.skipped)
            elif format == "jsonl":
                write_json_lines(rows, out)
            elif format == "csv":
                write_csv(rows, COLUMNS, out)
            else:
                write_explanations(rows, out)
