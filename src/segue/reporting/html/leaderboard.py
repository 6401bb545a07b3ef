"""The leaderboard as a page: one file that loads nothing and runs nothing."""

from collections.abc import Sequence
from math import ceil, floor
from pathlib import Path
from typing import TextIO

from markupsafe import Markup

from segue.reporting import comparison
from segue.reporting.html.templating import templates
from segue.reporting.terminal import Row

_STYLES = [Path(__file__).parent / "static" / name for name in ("report.css", "leaderboard.css")]
_MOST_TICKS = 5


def write_leaderboard(result: Row, out: TextIO) -> None:
    ticks = axis([own[key] for own in result["systems"] for key in ("low", "mean", "high")])
    page = templates().get_template("leaderboard.html")
    pieces = page.generate(
        result=result,
        ticks=ticks,
        place=lambda value: f"{(value - ticks[0]) / (ticks[-1] - ticks[0]):.2%}",
        is_at_fault=_is_at_fault,
        words=comparison,
        style=Markup("".join(path.read_text(encoding="utf-8") for path in _STYLES)),
    )
    # In ASCII, the page is right whatever encoding a redirected stdout has.
    out.writelines(piece.encode("ascii", "xmlcharrefreplace").decode() for piece in pieces)


def _is_at_fault(answer: Row, sentence: int) -> bool:
    return any(0 <= sentence - own["sentence"] < own["length"] for own in answer["findings"])


def axis(values: Sequence[float | None]) -> list[float]:
    """Round ticks that span the scores."""
    known = [value for value in values if value is not None]
    step = next(
        s for s in (0.01, 0.02, 0.05, 0.1, 0.2) if max(known) - min(known) <= s * _MOST_TICKS
    )
    first = min(floor(min(known) / step), round(1 / step) - 1)
    return [round(n * step, 2) for n in range(first, max(ceil(max(known) / step), first + 1) + 1)]
