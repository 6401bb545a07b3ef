"""`segue lint` and `segue lsp`"""

import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from segue.cli import options as opt
from segue.cli import outputs
from segue.cli.session import SOME_FAILED, Session, session

if TYPE_CHECKING:
    from segue.linting.linter import Linter
    from segue.linting.run import Linted
    from segue.reading.record import BadRecord


class LintFormat(StrEnum):
    text = "text"
    json = "json"
    jsonl = "jsonl"
    github = "github"
    sarif = "sarif"


@dataclass(frozen=True)
class RuleOptions:
    """These go before the settings of any file."""

    select: Annotated[
        list[str] | None,
        Option(metavar="RULES", help="Run only these rules; `all` and `default` are groups."),
    ] = None
    extend_select: Annotated[
        list[str] | None, Option(metavar="RULES", help="Run these rules too.")
    ] = None
    ignore: Annotated[list[str] | None, Option(metavar="RULES", help="Leave these rules out.")] = (
        None
    )
    exclude: Annotated[
        list[str] | None, Option(metavar="PATTERN", help="Leave these files out, as git would.")
    ] = None
    min_confidence: Annotated[
        float | None, Option(min=0, max=1, metavar="N", help="Report only surer findings.")
    ] = None
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="NAME_OR_DIR", help="light is quicker, and finds less."),
    ] = None
    config: Annotated[
        Path | None, Option(metavar="FILE", help="Take the settings from this TOML file.")
    ] = None
    no_cache: Annotated[bool, Option("--no-cache", help="Keep nothing between runs.")] = False

    @contextmanager
    def linter(self, loading: opt.ModelOptions) -> Iterator["Linter"]:
        from segue.caching import disk_store
        from segue.linting.linter import Linter

        given = {
            "select": opt.names(self.select),
            "extend-select": opt.names(self.extend_select),
            "ignore": opt.names(self.ignore),
            "exclude": opt.names(self.exclude),
            "min-confidence": self.min_confidence,
            "model": self.model,
            "language": loading.language,
        }
        options = {key: value for key, value in given.items() if value not in (None, ())}
        with nullcontext() if self.no_cache else disk_store("lint") as store:
            linter = Linter(options, config=self.config, pipeline=loading.pipeline, store=store)
            yield linter


def lint(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH...", help="Files, folders or -. Without any, this folder."),
    ] = None,
    format: Annotated[
        LintFormat, Option("--format", "--output-format", "-f", help="How findings are written.")
    ] = LintFormat.text,
    output: opt.Output = None,
    fix: Annotated[bool, Option("--fix", help="Apply the fixes to the files.")] = False,
    diff: Annotated[bool, Option("--diff", help="Show what --fix would change.")] = False,
    exit_zero: Annotated[bool, Option("--exit-zero", help="Findings are no failure.")] = False,
    force_exclude: Annotated[
        bool, Option("--force-exclude", help="Leave excluded files out even if they are named.")
    ] = False,
    stdin_filename: Annotated[
        str, Option(metavar="NAME", help="What to take standard input for.")
    ] = "stdin",
    *,
    rules: RuleOptions,
    reading: opt.InputOptions,
    loading: opt.ModelOptions,
) -> None:
    """Report what a reader will trip on, as file:line:column. The status is 1 on findings."""
    with session() as current, rules.linter(loading) as linter:
        from segue.linting.files import find_documents
        from segue.linting.fixing import unified_diff
        from segue.linting.run import Run
        from segue.reporting.findings import WRITERS, finding_rows

        def is_excluded(path: Path) -> bool:
            return linter.settings_for(path).excludes(path)

        files = find_documents(paths or ["."], is_excluded)
        names = {file: Path(stdin_filename if file == "-" else file) for file in files}
        files = [file for file in files if not (force_exclude and is_excluded(names[file]))]
        writes = fix and not diff
        if writes and "-" in names and "-" not in files:  # an editor takes what comes back
            shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
        if not files:
            linter.settings_for(Path())  # a misspelt rule is an error all the same
            current.warn("found no document to lint")
        outputs.protect(*files, rules.config)
        run = Run(linter, reading.for_readers(), fix or diff, writes, stdin_filename)
        counts: Counter[str] = Counter()
        results = _counted(run.over(files), counts, current)
        takes_stdout = run.writes and "-" in files and not output
        with nullcontext(sys.stderr) if takes_stdout else current.writing(output) as out:
            if diff:
                out.writelines(unified_diff(own.original, own.text, own.name) for own in results)
            else:
                rows = (row for r in results for row in finding_rows(r.name, r.text, r.findings))
                WRITERS[format](rows, out)
        if format == LintFormat.text:
            print(_summary(counts, diff), file=sys.stderr)
        if counts["fixed" if diff else "findings"] and not exit_zero:
            current.status = SOME_FAILED


def lsp(
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = True,  # some editors always pass it
    *,
    rules: RuleOptions,
    loading: opt.ModelOptions,
) -> None:
    """Give an editor the findings and fixes of `lint`, by the Language Server Protocol."""
    with session(), rules.linter(loading) as linter:
        from segue.lsp.server import create_server

        create_server(linter).start_io()


def _counted(
    results: "Iterable[Linted | BadRecord]", counts: Counter[str], current: Session
) -> "Iterator[Linted]":
    from segue.reading.record import BadRecord

    for result in results:
        if isinstance(result, BadRecord):
            current.warn(result.error, "error")
            current.status = SOME_FAILED
        else:
            fixable = sum(finding.fix is not None for finding in result.findings)
            counts.update(
                texts=1, findings=len(result.findings), fixable=fixable, fixed=result.fixed
            )
            yield result


def _summary(counts: Counter[str], is_diff: bool) -> str:
    def counted(key: str, noun: str) -> str:
        return f"{counts[key] or 'no'} {noun}{'s' * (counts[key] != 1)}"

    if is_diff:
        return f"Would fix {counted('fixed', 'finding')}."
    found = f"{counted('findings', 'finding')} in {counted('texts', 'text')}"
    if counts["fixed"]:
        return f"Fixed {counts['fixed']}, which leaves {found}."
    offer = f" {counts['fixable']} can be fixed: see --diff, then --fix." * bool(counts["fixable"])
    return f"{found.capitalize()}.{offer}"
