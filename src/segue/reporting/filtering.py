"""What a filter kept and dropped, for people."""

import math
import textwrap
from typing import Any, TextIO

from segue.reporting.escaping import printable
from segue.reporting.terminal import write_table

_BAR_WIDTH, _TEXT_WIDTH, _TEXT_LINES = 36, 96, 5


def write_summary(summary: dict[str, Any], out: TextIO) -> None:
    if "kept_texts" in summary:
        _write_texts("Kept, nearest to the cut", summary["kept_texts"], out)
        _write_texts("Dropped, nearest to the cut", summary["dropped_texts"], out)
    total = sum(sum(summary[side].values()) for side in ("kept", "dropped"))
    _write_histogram(summary["histogram"], summary["cut"], total, out)
    counts = []
    for side in ("kept", "dropped"):
        counts.append((side, sum(summary[side].values())))
        counts += [(f"  {reason}", count) for reason, count in summary[side].items()]
    rows = [(name, f"{count:,}", _share(count, total)) for name, count in [*counts, ("all", total)]]
    write_table(["in the sample" if "kept_texts" in summary else "", "records", "share"], rows, out)
    if summary["languages"].keys() - {"en", "none"}:
        rows = [
            (code, f"{sum(own.values()):,}", _share(own["kept"], sum(own.values())))
            for code, own in summary["languages"].items()
        ]
        out.write("\n")
        write_table(["language", "records", "kept"], rows, out)
    second = summary["confirm_cut"]
    out.write(f"\ncut at {summary['cut']:g}")
    out.write("\n" if second is None else f", and at {second:g} for the second model\n")
    out.writelines(f"{printable(signature)}\n" for signature in summary["signatures"])


def _write_histogram(counts: list[int], cut: float, total: int, out: TextIO) -> None:
    out.write(f"{'score':<9}  {'records':>13}  {'from here up':>12}\n")
    for index in reversed(range(len(counts))):
        low, high, count = index / len(counts), (index + 1) / len(counts), counts[index]
        bar = "#" * math.ceil(_BAR_WIDTH * count / max(*counts, 1))
        mark = " <- the cut" if low <= cut and (cut < high or high == 1) else ""
        above = _share(sum(counts[index:]), total)
        out.write(f"{low:.2f}-{high:.2f}  {count:>13,}  {above:>12}  {bar}{mark}".rstrip() + "\n")
    out.write("\n")


def _write_texts(title: str, texts: list[dict[str, Any]], out: TextIO) -> None:
    out.write(f"{title}:{'' if texts else ' none'}\n\n")
    for each in texts:
        start = printable(" ".join(each["text"][: 2 * _TEXT_WIDTH * _TEXT_LINES].split()))
        lines = textwrap.wrap(start, _TEXT_WIDTH, max_lines=_TEXT_LINES)
        out.write(
            "\n    ".join([f"{each['score']:.3f}  {printable(each['place'])}", *lines]) + "\n\n"
        )


def _share(count: int, total: int) -> str:
    return f"{count / max(total, 1):.1%}"
