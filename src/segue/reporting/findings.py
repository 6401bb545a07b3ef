"""The linter's findings as lines, JSON, GitHub's annotations and SARIF. No format knows a rule."""

import json
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from segue.core.findings import Finding
from segue.diagnosis.rules import all_rules
from segue.reporting.escaping import printable
from segue.reporting.formats import write_json_lines
from segue.reporting.terminal import Row
from segue.version import __version__

_LINE_END = re.compile(r"\r\n|\r|\n")
_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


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


def finding_rows(name: str, source: str, findings: Sequence[Finding]) -> Iterator[Row]:
    lines = Lines(source if findings else "")
    for finding in findings:
        fix = finding.fix and {
            "title": finding.fix.title,
            "edits": [lines.region(e.start, e.end) | {"text": e.text} for e in finding.fix.edits],
        }
        yield {
            "file": name,
            **lines.region(*finding.span),
            "rule": finding.rule,
            "severity": finding.severity,
            "confidence": finding.confidence,
            "message": finding.message,
            "related": finding.related and lines.region(*finding.related),
            "fix": fix,
        }


def write_lines(rows: Iterable[Row], out: TextIO) -> None:
    for row in rows:
        place = f"{row['file']}:{row['line']}:{row['column']}"
        out.write(printable(f"{place}: {row['rule']} {row['message']}") + "\n")
        out.flush()


def write_json(rows: Iterable[Row], out: TextIO) -> None:
    out.write(json.dumps(list(rows), indent=2) + "\n")


def write_github(rows: Iterable[Row], out: TextIO) -> None:
    for row in rows:
        properties = {"title": f"Segue ({row['rule']})", "file": _relative(row["file"])}
        properties |= {"line": row["line"], "endLine": row["end_line"]}
        if row["line"] == row["end_line"]:  # GitHub takes columns only then
            properties |= {"col": row["column"], "endColumn": row["end_column"]}
        listed = ",".join(f"{k}={_escaped(v, ':,')}" for k, v in properties.items())
        level = "notice" if row["severity"] == "suggestion" else row["severity"]
        out.write(printable(f"::{level} {listed}::{_escaped(row['message'])}") + "\n")


def write_sarif(rows: Iterable[Row], out: TextIO) -> None:
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "defaultConfiguration": {"level": _level(rule.severity), "enabled": rule.by_default},
        }
        for rule in all_rules().values()
    ]
    run = {
        "tool": {"driver": {"name": "segue", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_sarif_result, rows)),
    }
    log = {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}
    out.write(json.dumps(log, indent=2) + "\n")


WRITERS: dict[str, Callable[[Iterable[Row], TextIO], None]] = {
    "text": write_lines,
    "json": write_json,
    "jsonl": write_json_lines,
    "github": write_github,
    "sarif": write_sarif,
}


def _sarif_result(row: Row) -> Row:
    path = Path(_relative(row["file"]))
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}

    def located(region: Row) -> list[Row]:
        return [{"physicalLocation": {"artifactLocation": artifact, "region": _region(region)}}]

    result = {
        "ruleId": row["rule"],
        "level": _level(row["severity"]),
        "rank": round(100 * row["confidence"], 1),
        "message": {"text": re.sub(r"[][\\]", r"\\\g<0>", row["message"])},  # no links
        "locations": located(row),
    }
    if row["related"]:
        result["relatedLocations"] = located(row["related"])
    if fix := row["fix"]:
        replacements = [
            {"deletedRegion": _region(edit), "insertedContent": {"text": edit["text"]}}
            for edit in fix["edits"]
        ]
        changes = [{"artifactLocation": artifact, "replacements": replacements}]
        result["fixes"] = [{"description": {"text": fix["title"]}, "artifactChanges": changes}]
    return result


def _region(row: Row) -> Row:
    return {
        "startLine": row["line"],
        "startColumn": row["column"],
        "endLine": row["end_line"],
        "endColumn": row["end_column"],
    }


def _level(severity: str) -> str:
    return "note" if severity == "suggestion" else severity


def _relative(name: str) -> str:
    path = Path(name).absolute()
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _escaped(value: Any, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in str(value))
