"""`segue evaluate`"""

from typing import Annotated

from typer import Option

from segue.cli import options as opt
from segue.cli.session import session

COLUMNS = ("measure", "value", "low", "high", "against", "p_value")


def evaluate(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    against: Annotated[
        str | None,
        Option(metavar="NAME_OR_DIR", help="A second model, for a paired Wilcoxon test."),
    ] = None,
    tasks: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help="Only these of: discrimination, adjacent, graded, insertion, ordering.",
        ),
    ] = None,
    permutations: opt.Permutations = "auto",
    n_permutations: opt.PermutationCount = 20,
    seed: opt.Seed = 0,
    format: opt.OutputFormat = opt.Format.table,
    output: opt.Output = None,
    split: opt.SplitMode = opt.Split.auto,
    text_field: opt.TextField = None,
    id_field: opt.IdField = None,
    input_format: opt.InputFormat = None,
    language: opt.LanguageCode = None,
    pipeline: opt.Pipeline = None,
) -> None:
    """Measure how well a model tells well-ordered texts from shuffled ones, and restores them."""
    with session() as current:
        from segue.batch.isolation import good_records
        from segue.evaluation.shuffles import Protocol, evaluate_models
        from segue.evaluation.tasks import TASKS
        from segue.models.loading import load
        from segue.reporting.evaluation import measure_rows, write_evaluation
        from segue.reporting.formats import write_csv, write_json_lines

        protocol = Protocol(opt.names(tasks) or TASKS, permutations, n_permutations, seed)
        records = current.read(paths, split, text_field, id_field, input_format, join_grids=True)
        loaded = load(model, pipeline=pipeline, language=language)
        rival = load(against, pipeline=pipeline, language=language) if against else None
        with current.writing(output) as out:
            report = evaluate_models(loaded, rival, list(good_records(records)), protocol)
            if format == opt.Format.jsonl:
                write_json_lines([report], out)
            elif format == opt.Format.csv:
                write_csv(measure_rows(report), COLUMNS, out)
            else:
                write_evaluation(report, out)
