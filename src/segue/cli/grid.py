"""`segue grid`"""

from dataclasses import replace
from typing import Annotated, Literal

from typer import Option

from segue.cli import options as opt
from segue.cli.learning_options import GridOptions
from segue.cli.outputs import format_for
from segue.cli.session import session
from segue.core.errors import SetupError

Format = Literal["table", "jsonl", "csv", "brown", "cohere"]


def grid(
    paths: opt.Paths = None,
    model: Annotated[
        str,
        Option(
            "--model", "-m", metavar="NAME_OR_DIR", help="Draw the grid as this grid model sees it."
        ),
    ] = "grid",
    format: Annotated[Format | None, opt.format_option()] = None,
    output: opt.Output = None,
    features: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help="Draw these in place of the entity grid: entity-specific, discourse-roles, "
            "related-entities, fields, cues or sentence-vectors, parted by commas.",
        ),
    ] = None,
    *,
    given: GridOptions,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Draw each text's entity grid, or convert between the Brown and Cohere formats."""
    with session() as current:
        from segue.models.grid import GridScorer
        from segue.reporting.grids import write_grids

        format = format_for(output, format, Format)
        records = current.read(paths, reading)
        scorer = loading.load(model).scorer
        if scorer.grid_options is None:
            raise SetupError(f"{model} is not a grid model")
        loaded = GridScorer(scorer.state, scorer.name, scorer.pipeline)
        options = replace(loaded.options, **{k: v for k, v in vars(given).items() if v is not None})
        drawing = loaded.configured(options, opt.names(features))
        if drawing.extensions and format in ("brown", "cohere"):
            raise SetupError(f"the {format} format holds only the entity grid, with no --features")
        with current.writing(output) as out:
            write_grids(current.watched(drawing.grid_rows(records)), format, out)
