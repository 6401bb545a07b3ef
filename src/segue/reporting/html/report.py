"""The HTML report: one file that loads nothing, for one text or for many."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import Any, TextIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from segue.batch.isolation import isolated
from segue.batch.rows import Row, as_row
from segue.core.results import Explanation, Move
from segue.model import Model
from segue.reading.record import BadRecord, Record
from segue.reporting.escaping import printable
from segue.reporting.explanation import describe_move
from segue.reporting.html.figures import before_and_after, grid_panels, histogram, link_bars
from segue.reporting.terminal import BANDS, band

STATIC = Path(__file__).parent / "static"


@dataclass(frozen=True)
class ReportTask:
    """Records -> the rows of `explain`, each with the `panels` of its entity grid."""

    model: Model

    def __call__(self, batch: Sequence[Record | BadRecord]) -> list[Row]:
        return [
            as_row(result)
            | {"panels": grid_panels(result.document) if isinstance(result, Explanation) else []}
            for result in isolated(self.model.explain_records, batch)
        ]


def write_report(rows: Iterable[Row], out: TextIO) -> None:
    entries = [
        {
            "id": row["id"],
            "score": row.get("score"),
            "verdict": _verdict(row),
            "sentences": len(row.get("sentences", ())),
            "weak": sum(link["weak"] for link in row.get("links", ())),
            "html": render_text(row, f"t{number}"),
        }
        for number, row in enumerate(rows, start=1)
    ]
    scores = [entry["score"] for entry in entries if entry["score"] is not None]
    script = (STATIC / "sort.js").read_text(encoding="utf-8")
    page = _templates().get_template("report.html")
    pieces = page.generate(
        entries=entries,
        n_scored=len(scores),
        median=median(scores) if scores else None,
        counts=histogram(scores),
        style=Markup((STATIC / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # In ASCII, the page is right whatever encoding a redirected stdout has.
    out.writelines(piece.encode("ascii", "xmlcharrefreplace").decode() for piece in pieces)


def render_text(row: Row, key: str, *, with_buttons: bool = False) -> Markup:
    """One text's part of the report. `key` starts each of its anchors."""
    sentences, links = row.get("sentences", []), row.get("links", [])
    findings = defaultdict(list)
    for finding in row.get("findings", ()):
        findings[finding["sentence"]].append(finding["reason"])
    by_paragraph = groupby(range(len(sentences)), key=lambda index: row["paragraphs"][index])
    moves = [
        {
            "title": describe_move(move, len(sentences)),
            "gain": move["gain"],
            "moved": range(move["sentence"], move["sentence"] + move["length"]),
            "orders": before_and_after(Move(**move), len(sentences)),
        }
        for move in row.get("moves", ())
    ]
    template = _templates().get_template("text.html")
    return Markup(
        template.render(
            row=row,
            key=key,
            score=row.get("score"),
            verdict=_verdict(row),
            sentences=sentences,
            paragraphs=[list(indices) for _, indices in by_paragraph],
            weak={index + 1: link for index, link in enumerate(links) if link["weak"]},
            findings=dict(findings),
            bars=[] if row.get("score") is None else link_bars(links),
            moves=moves,
            with_buttons=with_buttons,
        )
    )


def _verdict(row: Row) -> str:
    if row.get("score") is not None:
        return band(row["score"])
    return "error" if "error" in row else "no score"


def _shown(value: Any) -> Any:
    return value if isinstance(value, Markup) or not isinstance(value, str) else printable(value)


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}" + "s" * (count != 1)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"counted": _counted, "two": "{:.2f}".format, "percent": "{:.1%}".format}
    environment.globals["bands"] = sorted(BANDS)
    return environment
