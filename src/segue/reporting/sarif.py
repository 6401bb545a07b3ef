"""The linter's findings as SARIF 2.1.0, with what GitHub's code scanning requires of it."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from segue.diagnosis.rule import Rule
from segue.diagnosis.rules import all_rules
from segue.linting.files import path_in_repository
from segue.reporting.terminal import Row
from segue.version import __version__

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def write_sarif(rows: Iterable[Row], out: TextIO) -> None:
    rules = list(map(_rule, all_rules().values()))
    run = {
        "tool": {"driver": {"name": "segue", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, rows)),
    }
    out.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n")


def _rule(rule: Rule) -> Row:
    silencing = f'If it is meant, put the comment "segue: ignore {rule.id}" before the paragraph.'
    return {
        "id": rule.id,
        "shortDescription": _message(rule.summary),
        "fullDescription": _message(rule.summary),
        "help": _message(f"{rule.summary} {silencing}"),
        "defaultConfiguration": {"level": _level(rule.severity), "enabled": rule.by_default},
    }


def _result(row: Row) -> Row:
    path = Path(path_in_repository(row["file"]))
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}

    def location(region: Row) -> Row:
        return {"physicalLocation": {"artifactLocation": artifact, "region": _region(region)}}

    result = {
        "ruleId": row["rule"],
        "level": _level(row["severity"]),
        "rank": round(100 * row["confidence"], 1),
        "message": _message(row["message"] + (f" (cell {row['cell']})" if "cell" in row else "")),
        "locations": [location(row)],
    }
    if related := row["related"]:
        result["message"]["text"] += f" (see [line {related['line']}](1))"  # or GitHub hides it
        result["relatedLocations"] = [
            {"id": 1, "message": _message("the other passage"), **location(related)}
        ]
    if fix := row["fix"]:
        replacements = [
            {"deletedRegion": _region(edit), "insertedContent": {"text": edit["text"]}}
            for edit in fix["edits"]
        ]
        result["fixes"] = [
            {
                "description": _message(fix["title"]),
                "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
                "properties": {"safe": fix["safe"]},
            }
        ]
    return result


def _message(text: str) -> Row:
    """Brackets would make a link, and braces a placeholder (sections 3.11.5 and 3.11.6)."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][\\]", r"\\\g<0>", text))}


def _region(row: Row) -> Row:
    return {
        "startLine": row["line"],
        "startColumn": row["column"],
        "endLine": row["end_line"],
        "endColumn": row["end_column"],
    }


def _level(severity: str) -> str:
    return "note" if severity == "suggestion" else severity
