"""`segue compare`"""

from typing import Annotated, Literal

from typer import Argument, Option

from segue.cli import options as opt
from segue.cli.outputs import format_for
from segue.cli.session import session
from segue.core.errors import SetupError

Format = Literal["table", "jsonl", "csv", "html"]


def compare(
    paths: Annotated[
        list[str],
        Argument(
            metavar="A B...",
            help="Each system's file or folder of texts, with the same ids or prompts.",
        ),
    ],
    by: Annotated[
        str | None,
        Option(metavar="FIELD", help="The key or column that names each text's system."),
    ] = None,
    faults: Annotated[
        bool, Option("--faults/--no-faults", help="Count the findings too, which takes longer.")
    ] = True,
    model: opt.ModelName = "default",
    seed: opt.Seed = 0,
    format: Annotated[Format | None, opt.format_option("html is a page with a plot.")] = None,
    output: opt.Output = None,
    jobs: opt.Jobs = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Rank systems by their answers to the same prompts, with paired tests and faults."""
    with session() as current:
        from segue.batch.running import run
        from segue.evaluation.answers import AnswerTask
        from segue.evaluation.comparison import compare_two
        from segue.evaluation.conclusion import conclusion
        from segue.evaluation.leaderboard import rank_systems
        from segue.evaluation.pairing import Gathering
        from segue.reporting.comparison import write_comparison, write_comparison_csv
        from segue.reporting.formats import write_json_lines

        format = format_for(output, format, Format)
        if len(paths) < 2 and by is None:
            raise SetupError("name two sets of texts or more, or name a record's system with --by")
        if paths.count("-") > 1:
            raise SetupError("only one of the sets can come from standard input")
        inputs = [current.read([path], reading) for path in paths]
        names = [p + f" ({at + 1})" * (p in paths[:at]) for at, p in enumerate(paths)]
        task = AnswerTask(loading.load(model), faults, by, reading.prompt_field)
        with current.writing(output) as out:
            gathered = Gathering(current.warn, by_field=by is not None)
            for name, path, records in zip(names, paths, inputs, strict=True):
                gathered.add(current.watched(run(task, records, jobs)), path, name)
            systems, result = gathered.systems(), {}
            board = rank_systems(systems, seed)
            for own in board["systems"]:
                own["worst"] = gathered.worst[own["system"]]
            if by is None and len(paths) == 2:
                a, b = (systems[name] for name in names)
                result = {"a": paths[0], "b": paths[1], **compare_two(a, b, seed)}
            signature = " ".join(gathered.signatures)
            result |= {"signature": signature, **board, "conclusion": conclusion(board)}
            if format == "jsonl":
                write_json_lines([result], out)
            elif format == "csv":
                write_comparison_csv(result, out)
            elif format == "html":
                from segue.reporting.html.leaderboard import write_leaderboard

                write_leaderboard(result, out)
            else:
                write_comparison(result, out)
