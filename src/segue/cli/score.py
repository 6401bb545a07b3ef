"""`segue score`"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from typer import Option

from segue.cli import options as opt
from segue.cli.jobs import Jobs
from segue.cli.session import BELOW_THRESHOLD, Session, session, started

COLUMNS = ("id", "score", "n_sentences", "reason", "error", "signature")


def score(
    paths: opt.Paths = None,
    model: opt.ModelName = "default",
    format: opt.OutputFormat = opt.Format.table,
    output: opt.Output = None,
    jobs: Jobs = 1,
    split: opt.SplitMode = opt.Split.auto,
    text_field: opt.TextField = None,
    id_field: opt.IdField = None,
    input_format: opt.InputFormat = None,
    keep: opt.Keep = None,
    fail_under: Annotated[
        float | None,
        Option(min=0, max=1, metavar="X", help="Exit with 3 if a text scores below X."),
    ] = None,
    language: opt.LanguageCode = None,
    pipeline: opt.Pipeline = None,
) -> None:
    """Score each text from 0 to 1: higher hangs together better."""
    with session() as current:
        from segue.batch.counting import expected_records
        from segue.batch.rows import RowTask
        from segue.batch.running import run
        from segue.models.loading import load
        from segue.reporting.formats import write_csv, write_json_lines
        from segue.reporting.terminal import write_scores

        records = current.read(paths, split, text_field, id_field, input_format)
        kept = opt.names(keep)
        task = RowTask(load(model, pipeline=pipeline, language=language).score_records, kept)
        with current.writing(output) as out:
            rows = started(
                _gated(
                    current.watched(run(task, records, jobs, expected_records(paths))),
                    fail_under,
                    current,
                )
            )
            if format == opt.Format.jsonl:
                write_json_lines(rows, out)
            elif format == opt.Format.csv:
                write_csv(
                    rows, [*COLUMNS, *(f"input_{k}" if k in COLUMNS else k for k in kept)], out
                )
            else:
                write_scores(rows, out, kept)


def _gated(
    rows: Iterable[dict[str, Any]], threshold: float | None, current: Session
) -> Iterator[dict[str, Any]]:
    for row in rows:
        if threshold is not None and row.get("score") is not None and row["score"] < threshold:
            current.warn(f"{row['id']} scores {row['score']:.3f}, below {threshold}")
            current.status = current.status or BELOW_THRESHOLD
        yield row
