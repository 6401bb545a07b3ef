"""`segue evaluate`"""

from typing import Annotated, Literal

from typer import Option

from segue.cli import options as opt
from segue.cli.learning_options import Coreference, PermutationCount, Permutations, RatingOptions
from segue.cli.outputs import format_for, protect
from segue.cli.session import session
from segue.core.errors import SetupError

COLUMNS = ("measure", "value", "low", "high", "against", "p_value")
Format = Literal["table", "jsonl", "csv"]


def evaluate(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    against: Annotated[
        str | None,
        Option(metavar="NAME_OR_DIR", help="A second model, for a paired test."),
    ] = None,
    tasks: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help="Only these of: discrimination, adjacent, graded, insertion, ordering. "
            "Or ratings, which is chosen by itself for rated records.",
        ),
    ] = None,
    permutations: Permutations = "auto",
    n_permutations: PermutationCount = 20,
    seed: opt.Seed = 0,
    coreference: Coreference = None,
    format: Annotated[Format | None, opt.format_option()] = None,
    output: opt.Output = None,
    *,
    ratings: RatingOptions,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Measure how well a model tells texts from their shuffles, or agrees with their ratings."""
    with session() as current:
        from segue.batch.isolation import good_records
        from segue.evaluation.ratings import evaluate_ratings
        from segue.evaluation.shuffles import Protocol, evaluate_models
        from segue.evaluation.tasks import TASKS
        from segue.model import Model
        from segue.reading.judgements import JudgementFields, read_pairs
        from segue.reporting.evaluation import measure_rows, write_evaluation
        from segue.reporting.formats import write_csv, write_json_lines

        format = format_for(output, format, Format)
        named, pairs = opt.names(tasks), ratings.pairs
        fields = JudgementFields(ratings.rating_field, ratings.cluster_field)
        asks_ratings = "ratings" in named or pairs or fields != JudgementFields()
        if asks_ratings and set(named) - {"ratings"}:
            raise SetupError("ratings and the tests of shuffles are evaluated in separate runs")
        shuffle_tasks = TASKS if asks_ratings or not named else named
        protocol = Protocol(shuffle_tasks, permutations, n_permutations, seed)
        protect(pairs)
        preferences = read_pairs(pairs) if pairs else ()
        read = current.read(paths, reading, join_grids=True)
        loaded = loading.load(model)
        if coreference:
            loaded = Model(loaded.scorer.with_coreference(coreference), loading.language)
        rival = loading.load(against) if against else None
        with current.writing(output) as out:
            records = list(good_records(read))
            if asks_ratings or (not named and fields.any_rated(records)):
                report = evaluate_ratings(loaded, rival, records, fields, preferences, seed)
            else:
                report = evaluate_models(loaded, rival, records, protocol)
            if format == "jsonl":
                write_json_lines([report], out)
            elif format == "csv":
                write_csv(measure_rows(report), COLUMNS, out)
            else:
                write_evaluation(report, out)
