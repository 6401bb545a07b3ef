"""An evaluation's figures, as a table for people or as rows for a spreadsheet."""

from collections.abc import Iterator
from typing import TextIO

from segue.reporting.escaping import printable
from segue.reporting.terminal import Row, write_table


def measure_rows(report: Row) -> list[Row]:
    against = report.get("against", {})
    return [
        {
            "measure": name,
            "value": report[name],
            "low": low,
            "high": high,
            "against": against.get(name),
            "p_value": report.get("p_values", {}).get(name),
        }
        for name, (low, high) in report["intervals"].items()
    ]


def write_evaluation(report: Row, out: TextIO) -> None:
    header = ["measure", report["model"], "95% interval"]
    if "against" in report:
        header += [report["against"]["model"], f"p ({report['test']})"]
    lines = [
        [
            row["measure"].replace("_", " "),
            f"{row['value']:.3f}",
            f"{row['low']:.3f} to {row['high']:.3f}",
            "-" if row["against"] is None else f"{row['against']:.3f}",
            "-" if row["p_value"] is None else f"{row['p_value']:.2g}",
        ][: len(header)]
        for row in measure_rows(report)
    ]
    write_table(header, lines, out)
    out.write("\n" + "".join(f"{printable(note)}\n" for note in _notes(report)))


def _notes(report: Row) -> Iterator[str]:
    yield f"{report['documents']} documents"
    if counts := report.get("pairs"):
        yield "pairs: " + ", ".join(f"{name.replace('_', ' ')} {n}" for name, n in counts.items())
    if unscored := report.get("unscored"):
        yield f"{unscored} without a score: their pairs are lost, and correlations leave them out"
    if "oracle" in (report.get("coreference"), report.get("against", {}).get("coreference")):
        yield "oracle coreference knows the written order, which flatters every test of shuffles"
    yield report["signature"]
