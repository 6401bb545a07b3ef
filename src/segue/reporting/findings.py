"""The linter's findings as rows, lines, JSON and GitHub's annotations. No format knows a rule."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TextIO

from segue.core.blocks import Part
from segue.core.findings import Finding
from segue.linting.files import path_in_repository
from segue.reporting.escaping import printable
from segue.reporting.formats import write_json_lines
from segue.reporting.sarif import write_sarif
from segue.reporting.terminal import Row

_LINE_END = re.compile(r"\r\n|\r|\n")


class Lines:
    """Offsets -> lines and columns, from 1, as an editor shows them."""

    def __init__(self, source: str) -> None:
        first = int(source.startswith("\ufeff"))
        self.starts = [first, *(found.end() for found in _LINE_END.finditer(source))]

    def place(self, offset: int) -> tuple[int, int]:
        line = max(bisect_right(self.starts, offset), 1)
        return line, max(offset - self.starts[line - 1], 0) + 1

    def region(self, start: int, end: int) -> Row:
        names = ("line", "column", "end_line", "end_column")
        places = dict(zip(names, (*self.place(start), *self.place(end)), strict=True))
        return places | {"start": start, "end": end}


def finding_rows(
    name: str, source: str, findings: Sequence[Finding], cells: Sequence[Part] = ()
) -> Iterator[Row]:
    lines = Lines(source if findings else "")
    for finding in findings:
        fix = finding.fix and {
            "title": finding.fix.title,
            "safe": finding.fix.safe,
            "edits": [lines.region(e.start, e.end) | {"text": e.text} for e in finding.fix.edits],
        }
        cell = bisect_right(cells, finding.span.start, key=lambda part: part.start)
        yield {
            "file": name,
            **lines.region(*finding.span),
            **({"cell": cell} if cells else {}),
            "rule": finding.rule,
            "severity": finding.severity,
            "confidence": finding.confidence,
            "message": finding.message,
            "related": finding.related and lines.region(*finding.related),
            "fix": fix,
        }


def write_lines(rows: Iterable[Row], out: TextIO) -> None:
    for row in rows:
        out.write(printable(_line(row, row["file"])) + "\n")
        out.flush()


def write_json(rows: Iterable[Row], out: TextIO) -> None:
    out.write(json.dumps(list(rows), indent=2) + "\n")


def write_github(rows: Iterable[Row], out: TextIO) -> None:
    """A step keeps ten annotations of a level. The log has all, but only their messages."""
    for row in rows:
        file = path_in_repository(row["file"])
        properties = {"title": f"Segue ({row['rule']})", "file": file}
        properties |= {"line": row["line"], "endLine": row["end_line"]}
        if row["line"] == row["end_line"]:  # GitHub takes columns only then
            properties |= {"col": row["column"], "endColumn": row["end_column"]}
        listed = ",".join(f"{k}={_escaped(v, ':,')}" for k, v in properties.items())
        level = "notice" if row["severity"] == "suggestion" else row["severity"]
        out.write(printable(f"::{level} {listed}::{_escaped(_line(row, file))}") + "\n")


WRITERS: dict[str, Callable[[Iterable[Row], TextIO], None]] = {
    "text": write_lines,
    "json": write_json,
    "jsonl": write_json_lines,
    "github": write_github,
    "sarif": write_sarif,
}


def _line(row: Row, file: str) -> str:
    other = row["related"]
    see = f" (see {file}:{other['line']}:{other['column']})" if other else ""
    cell = f" (cell {row['cell']})" if "cell" in row else ""
    return f"{file}:{row['line']}:{row['column']}: {row['rule']} {row['message']}{cell}{see}"


def _escaped(value: Any, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in str(value))
