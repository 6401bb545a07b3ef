"""`segue order`"""

from functools import partial
from typing import Annotated

from typer import Option

from segue.cli import options as opt
from segue.cli.session import session, started

COLUMNS = ("id", "order", "sentences", "score", "error", "signature")


def order(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    method: Annotated[str, Option(metavar="NAME", help="auto or model.")] = "auto",
    first: Annotated[
        int | None,
        Option(min=0, metavar="INDEX", help="Fix this item first; 0 is the input's first."),
    ] = None,
    last: Annotated[int | None, Option(min=0, metavar="INDEX", help="Fix this item last.")] = None,
    best: Annotated[int, Option(metavar="K", help="Give the K best orders, with scores.")] = 1,
    paragraphs: Annotated[bool, Option("--paragraphs", help="Order whole paragraphs.")] = False,
    format: opt.OutputFormat = opt.Format.table,
    output: opt.Output = None,
    split: opt.SplitMode = opt.Split.auto,
    text_field: opt.TextField = None,
    id_field: opt.IdField = None,
    input_format: opt.InputFormat = None,
    language: opt.LanguageCode = None,
    pipeline: opt.Pipeline = None,
) -> None:
    """Put each text's sentences in order."""
    with session() as current:
        from segue.batch.rows import RowTask
        from segue.batch.running import run
        from segue.models.loading import load
        from segue.models.options import OrderOptions
        from segue.reporting.formats import write_csv, write_json_lines
        from segue.reporting.terminal import write_orders

        options = OrderOptions(method, first, last, best, paragraphs)
        records = current.read(paths, split, text_field, id_field, input_format)
        loaded = load(model, pipeline=pipeline, language=language)
        task = RowTask(partial(loaded.order_records, options=options))
        with current.writing(output) as out:
            rows = started(current.watched(run(task, records)))
            if format == opt.Format.jsonl:
                write_json_lines(rows, out)
            elif format == opt.Format.csv:
                write_csv(rows, COLUMNS, out)
            else:
                write_orders(rows, out)
