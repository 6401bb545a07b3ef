"""`segue compare`"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from segue.cli import options as opt
from segue.cli.session import Session, session
from segue.core.errors import SetupError

_ENDING = re.compile(r"\.\w+(\.gz)?(?=:|$)")


def compare(
    a: Annotated[str, Argument(metavar="A", help="A file or folder of texts.")],
    b: Annotated[str, Argument(metavar="B", help="Texts with the same ids.")],
    model: opt.ModelName = "default",
    seed: opt.Seed = 0,
    format: opt.OutputFormat = opt.Format.table,
    output: opt.Output = None,
    jobs: opt.Jobs = None,
    *,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Pair two sets of texts by id: the mean difference A - B, its interval and a paired test."""
    with session() as current:
        from segue.batch.rows import RowTask
        from segue.batch.running import run
        from segue.evaluation.comparison import compare_scores
        from segue.reporting.comparison import write_comparison
        from segue.reporting.formats import write_csv, write_json_lines

        if a == b == "-":
            raise SetupError("only one of the two sets can come from standard input")
        inputs = [current.read([path], reading) for path in (a, b)]
        task = RowTask(loading.load(model).score_records)
        with current.writing(output) as out:
            signatures: dict[str, None] = {}
            scores_a, scores_b = (
                _scores(run(task, records, jobs), path, signatures, current)
                for path, records in zip((a, b), inputs, strict=True)
            )
            result = {"a": a, "b": b, **compare_scores(scores_a, scores_b, seed)}
            result["signature"] = " ".join(signatures)
            if format == opt.Format.jsonl:
                write_json_lines([result], out)
            elif format == opt.Format.csv:
                write_csv([result], list(result), out)
            else:
                write_comparison(result, out)


def _scores(
    rows: Iterable[dict[str, Any]], path: str, signatures: dict[str, None], current: Session
) -> dict[str, float | None]:
    scores: dict[str, float | None] = {}
    unnamed: Counter[str] = Counter()
    for row in current.watched(rows):
        key = _pairing_key(str(row["id"]), path)
        file, colon, line = key.rpartition(":")
        if key != str(row["id"]) and colon and line.isdecimal():
            unnamed[file] += 1  # headers and blank lines shift the line, but not the place
            key = f"{file}:{unnamed[file]}"
            if "error" not in row:
                current.warn(f"{path}: records with no id are paired by their place in the file")
        if key in scores:
            raise SetupError(f"{path}: the id {key!r} comes twice, so its pair is unclear")
        if "signature" in row:
            signatures[row["signature"]] = None
        scores[key] = row.get("score")
    return scores


def _pairing_key(record_id: str, path: str) -> str:
    """An id that was made from a file's name loses what differs: the set's path, and the ending."""
    if path != "-" and Path(path).is_dir():
        root = str(Path(path, "_")).removesuffix("_")
        return _ENDING.sub("", record_id[len(root) :]) if record_id.startswith(root) else record_id
    name = "stdin" if path == "-" else path
    is_made = record_id == name or record_id.startswith(f"{name}:")
    return record_id.removeprefix(name) if is_made else record_id
