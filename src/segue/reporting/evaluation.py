"""An evaluation's figures, as a table for people or as rows for a spreadsheet."""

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
        header += [report["against"]["model"], "p (Wilcoxon)"]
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
    out.write(f"\n{report['documents']} documents\n{printable(report['signature'])}\n")
