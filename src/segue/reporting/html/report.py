"""The HTML report: one file that loads nothing, for one text or for many."""

import base64
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from statistics import median
from typing import Any, TextIO

from markupsafe import Markup

from segue.batch.isolation import isolated
from segue.batch.rows import Row, as_row
from segue.model import Model
from segue.reading.record import BadRecord, Record
from segue.reporting.html.figures import histogram
from segue.reporting.html.templating import templates
from segue.reporting.html.text import TextView, shown_row

STATIC = Path(__file__).parent / "static"


@dataclass(frozen=True)
class ReportTask:
    """Records -> the rows that a `TextView` shows."""

    model: Model

    def __call__(self, batch: Sequence[Record | BadRecord]) -> list[Row]:
        results = isolated(self._rows, batch)
        return [as_row(own) if isinstance(own, BadRecord) else own for own in results]

    def _rows(self, records: Sequence[Record]) -> list[Row]:
        return list(map(shown_row, self.model.explain_records(records), records))


def write_report(
    rows: Iterable[Row], out: TextIO, paths: Sequence[str] = (), skipped: Sequence[str] = ()
) -> None:
    """`paths` are the inputs. `skipped` is read once the rows are, so it may grow with them."""
    folder = shared_folder(paths)
    short = _without(folder)
    entries: list[dict[str, Any]] = []
    for number, row in enumerate(rows, start=1):
        named = row | {key: short(str(row[key])) for key in ("id", "error") if key in row}
        text = TextView(named, f"t{number}")
        entries.append(
            {
                "id": named["id"],
                "key": text.key,
                "score": text.score,
                "verdict": text.verdict,
                "why": text.why,
                "weakest": text.weakest,
                "sentences": len(text.sentences),
                "findings": len(text.findings),
                "html": text.article(),
            }
        )
    entries.sort(key=lambda entry: (entry["score"] is None, entry["score"] or 0))
    scores = [entry["score"] for entry in entries if entry["score"] is not None]
    script = "".join((STATIC / name).read_text(encoding="utf-8") for name in ("sort.js", "map.js"))
    page = templates().get_template("report.html")
    pieces = page.generate(
        entries=entries,
        folder=Path(folder).name if any(Path(path).is_dir() for path in paths) else "",
        skipped=[short(note.removeprefix("skipped ")) for note in dict.fromkeys(skipped)],
        n_scored=len(scores),
        median=median(scores) if scores else None,
        counts=histogram(scores),
        style=Markup((STATIC / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # In ASCII, the page is right whatever encoding a redirected stdout has.
    out.writelines(piece.encode("ascii", "xmlcharrefreplace").decode() for piece in pieces)


def shared_folder(paths: Sequence[str]) -> str:
    """The deepest folder that holds all the paths, as they spell it. Empty if there is none."""
    folders = [Path(path) if Path(path).is_dir() else Path(path).parent for path in paths]
    levels = zip(*(folder.parts for folder in folders), strict=False)
    parts = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]
    return str(Path(*parts)) if parts else ""


def _without(folder: str) -> Callable[[str], str]:
    """Takes the folder off the path that a name or a message starts with."""
    start = re.compile(rf"\A(\.[/\\])?{re.escape(folder.rstrip(os.sep))}[/\\]+")
    return lambda name: start.sub("", name) if folder else name
