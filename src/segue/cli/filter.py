"""`segue filter`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from segue.cli import options as opt
from segue.cli.session import SOME_FAILED, session
from segue.core.errors import SetupError

if TYPE_CHECKING:
    from segue.filtering.deciding import Judge
    from segue.model import Model


def filter(
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...", help="JSON Lines, JSON arrays, Parquet or WET, or folders of them."
        ),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="The folder for kept records.")
    ] = None,
    dropped: Annotated[
        Path | None, Option(metavar="DIR", help="A folder for the rest, with score and reason.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace what an earlier run kept of other inputs.")
    ] = False,
    model: opt.ModelName = "fast",
    min_score: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            metavar="X",
            help="Keep what scores X or more. By default, junk below 0.4 is dropped.",
        ),
    ] = None,
    keep_share: Annotated[
        float | None, Option(min=0, max=1, metavar="X", help="Or keep this share of the records.")
    ] = None,
    languages: Annotated[
        str | None, Option(metavar="CODES", help="Keep only these languages, as in en,fr.")
    ] = None,
    unscored: Annotated[
        Literal["drop", "keep"],
        Option(help="For a text that gets no score, such as one of a single sentence."),
    ] = "drop",
    confirm: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_DIR", help="A slower model, which decides the records near the cut."
        ),
    ] = None,
    band: Annotated[
        float, Option(min=0, max=1, metavar="X", help="Near the cut is within X of it.")
    ] = 0.1,
    confirm_min_score: Annotated[
        float | None,
        Option(min=0, max=1, metavar="X", help="The slower model's cut, if not --min-score."),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Write nothing; show texts on either side of the cut.")
    ] = False,
    sample: Annotated[int, Option(min=1, metavar="N", help="Records to draw in a dry run.")] = 2000,
    seed: opt.Seed = 0,
    jobs: opt.Jobs = None,
    resume: opt.Resume = False,
    engine: opt.Engine = "local",
    ray_address: opt.RayAddress = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Keep the records of a corpus that hang together, whole and in their own format."""
    with session() as current:
        from segue.core.results import UNEVEN_FROM
        from segue.filtering.corpus import Corpus
        from segue.filtering.deciding import FAILED, Rule
        from segue.filtering.folders import Folders
        from segue.filtering.judging import language_codes
        from segue.filtering.scoring import on_this_machine
        from segue.filtering.sieve import Sieve
        from segue.reporting.filtering import write_summary

        if keep_share is not None and (min_score, confirm_min_score) != (None, None):
            raise SetupError("--keep-share finds the cut itself, so it takes no least score")
        if confirm_min_score is not None and not confirm:
            raise SetupError("--confirm-min-score needs --confirm to name a model")
        if not (output or dry_run):
            raise SetupError("name a folder for the kept records with --output, or try --dry-run")
        rule = Rule(
            UNEVEN_FROM if min_score is None else min_score,
            keep_share,
            unscored == "keep",
            band,
            confirm_min_score,
            drops_only_junk=(model, min_score, keep_share, confirm) == ("fast", None, None, None),
            languages=language_codes((languages or "").replace(",", " ").split()),
        )
        corpus = Corpus.find(paths, reading.for_readers())
        folders = Folders(output, dropped, overwrite) if output and not dry_run else None
        if folders:
            folders.check(corpus, paths)
        scorer = partial(on_this_machine, jobs)
        if engine == "ray" or ray_address is not None:
            from segue.integrations.ray_engine import corpus_rows

            scorer = partial(corpus_rows, ray_address, jobs)
        first = _judge(loading.load(model), reading)
        second = _judge(loading.load(confirm), reading) if confirm else None
        sieve = Sieve(corpus, rule, first, second, scorer, current.watch)
        summary = (
            sieve.run(folders, opt.by_flag(reading), resume)
            if folders
            else sieve.dry_run(sample, seed)
        )
        if FAILED in summary["dropped"]:
            current.status = SOME_FAILED
        with current.writing(None) as out:
            write_summary(summary, out)


def _judge(model: "Model", reading: opt.InputOptions) -> "Judge":
    from segue.batch.rows import RowTask
    from segue.filtering.deciding import Judge
    from segue.filtering.judging import judge_records
    from segue.reading.record import Record

    signature = model.signature(Record(text="", split=reading.split))
    return Judge(model.name, signature, RowTask(partial(judge_records, model)))
