"""`segue lint` and `segue lsp`"""

import io
import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

from typer import Argument, Option

from segue.cli import options as opt
from segue.cli import outputs
from segue.cli.session import SOME_FAILED, Session, session
from segue.core.errors import SetupError
from segue.reporting.escaping import printable

if TYPE_CHECKING:
    from segue.linting.linter import Linter
    from segue.linting.run import Linted, Run
    from segue.reading.record import BadRecord

_MOST_LISTED = 10
_WORD_ENDINGS = (".docx", ".docm", ".dotx", ".dotm")
Format = Literal["text", "json", "jsonl", "github", "sarif", "docx"]
Severity = Literal["suggestion", "warning", "error"]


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
    min_severity: Annotated[
        Severity | None,
        Option(help="Report findings from this level up. The default is warning."),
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
            "min-severity": self.min_severity,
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
        Format | None,
        Option(
            "--format",
            "--output-format",
            "-f",
            help="As the ending of --output says, or text. docx is a copy with comments.",
        ),
    ] = None,
    output: opt.Output = None,
    fix: Annotated[bool, Option("--fix", help="Apply the safe fixes to the files.")] = False,
    unsafe_fixes: Annotated[
        bool, Option("--unsafe-fixes", help="With --fix or --diff: also move, delete and reword.")
    ] = False,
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
        from segue.linting.run import Run
        from segue.reading.record import BadRecord
        from segue.reporting.findings import WRITERS, finding_rows

        def is_excluded(path: Path) -> bool:
            return linter.settings_for(path).excludes(path)

        ending = output.suffix.lower() if output and not diff else ""
        implied: Format | None = "docx" if ending in _WORD_ENDINGS else None
        format = outputs.format_for(None if diff else output, format or implied, Format)
        found = find_documents(paths or ["."], is_excluded, reading.encoding)
        names = {file: Path(stdin_filename if file == "-" else file) for file in found.files}
        files = [file for file in names if not (force_exclude and is_excluded(names[file]))]
        writes = fix and not diff
        if writes and "-" in names and "-" not in files:  # an editor takes what comes back
            shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
        if not files:
            linter.settings_for(Path())  # a misspelt rule is an error all the same
            current.warn("found no document to lint")
        if format == "docx":
            _check_review(files, ending, fix or diff)
        outputs.protect(*files, rules.config)
        run = Run(linter, reading.for_readers(), fix or diff, unsafe_fixes, writes, stdin_filename)
        counts: Counter[str] = Counter()
        unlisted = (BadRecord(error, error) for error in found.errors)
        results = _counted(chain(unlisted, run.over(files)), run, counts, current)
        takes_stdout = run.writes and "-" in files and not output
        with nullcontext(sys.stderr) if takes_stdout else current.writing(output) as out:
            if diff:
                _write_diff(results, out)
            elif format == "docx":
                _write_review(results, run, out)
            else:
                rows = (
                    row
                    for r in results
                    for row in finding_rows(r.name, r.text, r.findings, r.cells)
                )
                WRITERS[format](rows, out)
        if found.skipped:
            print(printable(_skipped(found.skipped)), file=sys.stderr)
        if format in ("text", "docx"):
            print(_summary(counts, diff, unsafe_fixes), file=sys.stderr)
        if counts["fixed" if diff else "findings"] and not exit_zero:
            current.status = SOME_FAILED


def lsp(
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = True,  # some editors always pass it
    *,
    rules: RuleOptions,
    loading: opt.ModelOptions,
) -> None:
    """Give an editor the findings and fixes of `lint`, by the Language Server Protocol."""
    with session():
        from segue.lsp.server import create_server

        with rules.linter(loading) as linter:
            create_server(linter).start_io()
        os._exit(0)  # Python would wait for the thread that may be downloading a model


def _write_diff(results: "Iterable[Linted]", out: TextIO) -> None:
    from segue.linting.fixing import unified_diff

    if isinstance(out, io.TextIOWrapper) and not out.isatty():
        out.reconfigure(newline="")  # or Windows would write a file's CR LF as CR CR LF
    for result in results:
        for line in unified_diff(result.original, result.text, result.name):
            out.write(printable(line.rstrip("\r\n")) + "\n" if out.isatty() else line)


def _check_review(files: list[str], ending: str, fixes: bool) -> None:
    if len(files) != 1 or fixes:
        raise SetupError("--format docx takes one Word file, and neither --fix nor --diff")
    if (own := Path(files[0]).suffix.lower()) != ending and {own, ending} <= {*_WORD_ENDINGS}:
        raise SetupError(f"Word would not open the copy: --output must end in {own}")


def _write_review(results: "Iterable[Linted]", run: "Run", out: TextIO) -> None:
    from segue.reporting.word import with_comments

    if out.isatty():
        raise SetupError("--format docx needs --output, such as --output reviewed.docx")
    if (result := next(iter(results), None)) is None:
        raise SetupError("wrote no copy, since the file was not checked")
    out.buffer.write(with_comments(result.data, result.findings, result.name, run.options))


def _counted(
    results: "Iterable[Linted | BadRecord]", run: "Run", counts: Counter[str], current: Session
) -> "Iterator[Linted]":
    from segue.reading.record import BadRecord

    for result in results:
        if isinstance(result, BadRecord):
            current.warn(result.error, "error")
            current.status = SOME_FAILED
            counts.update(errors=1)
            continue
        if result.has_prose:
            counts.update(texts=1)
        else:
            current.warn(f"{result.name} holds no prose to check")
        fixes = [finding.fix for finding in result.findings if finding.fix]
        if fixes and run.encoder(result):
            counts.update("safe" if fix.safe else "unsafe" for fix in fixes)
        counts.update(findings=len(result.findings), fixed=result.fixed)
        yield result


def _skipped(paths: list[Path]) -> str:
    """What may hold prose is named, and the rest is counted by its ending."""
    from segue.linting.files import may_hold_prose

    named = [str(path) for path in paths if may_hold_prose(path)]
    kinds = Counter(path.suffix or "without ending" for path in paths if not may_hold_prose(path))
    parts = [*named, *(f"{count} {kind}" for kind, count in kinds.most_common())]
    listed = ", ".join(parts[:_MOST_LISTED]) + ", ..." * (len(parts) > _MOST_LISTED)
    return f"Skipped {_count(len(paths), 'file')} ({listed}). Name one to have it linted."


def _summary(counts: Counter[str], is_diff: bool, takes_unsafe: bool) -> str:
    found = f"{_count(counts['findings'], 'finding')} in {_count(counts['texts'], 'text')}"
    found += f", and {_count(counts['errors'], 'error')}" * bool(counts["errors"])
    if is_diff:
        said = f"Would fix {_count(counts['fixed'], 'finding')}."
    elif counts["fixed"]:
        said = f"Fixed {counts['fixed']}, which leaves {found}."
    else:
        said = f"{found.capitalize()}."
    if (fixable := counts["safe"] + takes_unsafe * counts["unsafe"]) and not is_diff:
        said += f" {fixable} can be fixed: see --diff, then --fix."
    if counts["unsafe"] and not takes_unsafe:
        said += f" {counts['unsafe']} can be fixed only with --unsafe-fixes: read the --diff first."
    return said


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
