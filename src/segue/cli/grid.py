"""`segue grid`"""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from segue.cli import options as opt
from segue.cli.learning_options import Coreference
from segue.cli.session import session
from segue.core.errors import SetupError


class GridFormat(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    brown = "brown"
    cohere = "cohere"


def grid(
    paths: opt.Paths = None,
    model: Annotated[
        str,
        Option(
            "--model", "-m", metavar="NAME_OR_DIR", help="Draw the grid as this grid model sees it."
        ),
    ] = "grid",
    format: Annotated[
        GridFormat, Option("--format", "-f", help="How grids are written.")
    ] = GridFormat.table,
    output: opt.Output = None,
    syntax: opt.Syntax = None,
    modifiers: opt.Modifiers = None,
    coreference: Coreference = None,
    features: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help="Draw these in place of the entity grid: entity-specific, discourse-roles, "
            "related-entities, fields, cues or sentence-vectors, parted by commas.",
        ),
    ] = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Draw each text's entity grid, or convert between the Brown and Cohere formats."""
    with session() as current:
        from segue.models.grid import GridScorer
        from segue.reporting.grids import write_grids

        records = current.read(paths, reading)
        scorer = loading.load(model).scorer
        if scorer.grid_options is None:
            raise SetupError(f"{model} is not a grid model")
        loaded = GridScorer(scorer.state, scorer.name, scorer.pipeline)
        given: dict[str, Any] = {
            "syntax": syntax,
            "modifiers": modifiers,
            "coreference": coreference,
        }
        options = replace(loaded.options, **{k: v for k, v in given.items() if v is not None})
        drawing = loaded.configured(options, opt.names(features))
        if drawing.extensions and format in (GridFormat.brown, GridFormat.cohere):
            raise SetupError(f"the {format} format holds only the entity grid, with no --features")
        with current.writing(output) as out:
            write_grids(current.watched(drawing.grid_rows(records)), format.value, out)
