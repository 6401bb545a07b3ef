"""`segue order`"""

from functools import partial
from typing import Annotated, Any, Literal

from typer import Option
from typer.core import TyperCommand

from segue.cli import options as opt
from segue.cli.outputs import format_for
from segue.cli.session import session, started

COLUMNS = ("id", "order", "sentences", "score", "method", "support", "error", "signature")
_DOCUMENTS = "--documents"
Format = Literal["table", "jsonl", "csv", "text"]


class OrderCommand(TyperCommand):
    """Lets --documents take every path up to the next option, as a shell's wildcard gives them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        listing = False
        for argument in args:
            if argument.startswith("-"):
                listing = argument.partition("=")[0] == _DOCUMENTS
            elif listing and spread[-1] != _DOCUMENTS:
                spread.append(_DOCUMENTS)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def order(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    documents: Annotated[
        list[str] | None,
        Option(
            metavar="PATH...",
            help="The files or folders that the sentences come from. A document's date is its "
            "record's `date`, or the YYYY-MM-DD in its file's name.",
        ),
    ] = None,
    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="auto (the model, and the documents if there are any), model, or from the "
            "documents alone: historical, majority, probabilistic, chronological.",
        ),
    ] = "auto",
    first: Annotated[
        int | None,
        Option(min=0, metavar="INDEX", help="Fix this item first; 0 is the input's first."),
    ] = None,
    last: Annotated[int | None, Option(min=0, metavar="INDEX", help="Fix this item last.")] = None,
    best: Annotated[int, Option(metavar="K", help="Give the K best orders, with scores.")] = 1,
    paragraphs: Annotated[bool, Option("--paragraphs", help="Order whole paragraphs.")] = False,
    effort: Annotated[
        float, Option(help="How much the language model reads: 0 is quickest, and more is better.")
    ] = 1,
    format: Annotated[
        Format | None, opt.format_option("text is the reordered document, in its own markup.")
    ] = None,
    output: opt.Output = None,
    jobs: opt.Jobs = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Put each text's sentences in order."""
    with session() as current:
        from segue.batch.rows import RowTask
        from segue.batch.running import run
        from segue.ordering.options import OrderOptions
        from segue.ordering.sources.files import read_documents, with_documents
        from segue.reporting.formats import write_csv, write_json_lines
        from segue.reporting.terminal import write_orders, write_texts

        format = format_for(output, format, Format)
        options = OrderOptions(method, first, last, best, paragraphs, effort)
        records = current.read(paths, reading)
        if documents:
            records = with_documents(records, read_documents(current.read(documents), paths))
        loaded = loading.load(model)
        task = RowTask(partial(loaded.order_records, options=options))
        with current.writing(output) as out:
            rows = started(current.watched(run(task, records, jobs)))
            if format == "jsonl":
                write_json_lines(rows, out)
            elif format == "csv":
                write_csv(rows, COLUMNS, out)
            elif format == "text":
                write_texts(rows, out)
            else:
                write_orders(rows, out)
