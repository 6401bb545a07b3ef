"""`segue explain`"""

from segue.cli import options as opt
from segue.cli.session import session, started

COLUMNS = ("id", "score", "sentences", "links", "findings", "moves", "reason", "error", "signature")


def explain(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    format: opt.OutputFormat = opt.Format.table,
    output: opt.Output = None,
    split: opt.SplitMode = opt.Split.auto,
    text_field: opt.TextField = None,
    id_field: opt.IdField = None,
    input_format: opt.InputFormat = None,
    language: opt.LanguageCode = None,
    pipeline: opt.Pipeline = None,
) -> None:
    """Show each link's strength, why the weak ones are weak, and what moves would help."""
    with session() as current:
        from segue.batch.rows import RowTask
        from segue.batch.running import run
        from segue.models.loading import load
        from segue.reporting.explanation import write_explanations
        from segue.reporting.formats import write_csv, write_json_lines

        records = current.read(paths, split, text_field, id_field, input_format)
        task = RowTask(load(model, pipeline=pipeline, language=language).explain_records)
        with current.writing(output) as out:
            rows = started(current.watched(run(task, records)))
            if format == opt.Format.jsonl:
                write_json_lines(rows, out)
            elif format == opt.Format.csv:
                write_csv(rows, COLUMNS, out)
            else:
                write_explanations(rows, out)
