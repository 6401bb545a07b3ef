"""The `segue` command."""

from typing import Annotated

import typer

from segue.cli import (
    compare,
    evaluate,
    explain,
    fetch,
    filter,
    grid,
    indices,
    lint,
    order,
    score,
    serve,
    train,
)
from segue.cli.groups import spread_groups
from segue.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    score.score,
    order.order,
    explain.explain,
    lint.lint,
    compare.compare,
    filter.filter,
    grid.grid,
    indices.indices,
    train.train,
    evaluate.evaluate,
    serve.serve,
    lint.lsp,
    fetch.fetch,
):
    app.command(cls=order.OrderCommand if command is order.order else None)(spread_groups(command))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"segue {__version__}")
        raise typer.Exit


@app.callback()
def segue(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    """Tell how well a text hangs together, show where it does not, and put sentences in order.

    Exit status: 0 if all went well, 1 if some records failed or lint has findings,
    2 if the command could not run, 3 if a text does not pass --fail-under.
    """


def main() -> None:
    app(prog_name="segue")
