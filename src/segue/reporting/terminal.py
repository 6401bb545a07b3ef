"""Scores and orders for people, a row at a time."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, TextIO

from segue.core.results import COHERENT_FROM, UNEVEN_FROM
from segue.reporting.escaping import printable

Row = dict[str, Any]
BANDS = ((COHERENT_FROM, "coherent"), (UNEVEN_FROM, "uneven"), (0.0, "disjointed"))
_LONGEST_QUOTE = 60


def band(score: float) -> str:
    return next(name for lowest, name in BANDS if score >= lowest)


def score_text(score: float, digits: int = 3) -> str:
    """Rounded, but never up into the next band: 0.398 is disjointed, so it must not read 0.40."""
    rounded = round(score, digits)
    return f"{rounded if band(rounded) == band(score) else rounded - 10**-digits:.{digits}f}"


def write_scores(rows: Iterable[Row], out: TextIO, keep: Sequence[str] = ()) -> None:
    out.write(
        "  ".join([f"{'score':>5}  {'band':<10}  sentences  id", *map(printable, keep)]) + "\n"
    )
    signatures: dict[str, None] = {}
    for row in rows:
        score, note = row.get("score"), row.get("error") or row.get("reason")
        verdict = "error" if "error" in row else "no score" if score is None else band(score)
        cells = [
            f"{'-':>5}" if score is None else score_text(score),
            f"{verdict:<10}",
            f"{row.get('n_sentences', '-'):>9}",
            row["id"],
            *("" if row.get(name) is None else row[name] for name in keep),
            *([f"({note})"] if note else []),
        ]
        out.write(printable("  ".join(map(str, cells))) + "\n")
        if "signature" in row:
            signatures[row["signature"]] = None
    out.writelines(f"\n{printable(signature)}\n" for signature in signatures)


def write_orders(rows: Iterable[Row], out: TextIO) -> None:
    """Each sentence with its place in the input, counted from 1, above its best support."""
    rows = iter(rows)
    head = list(islice(rows, 2))
    for number, row in enumerate(chain(head, rows)):
        if len(head) > 1:
            out.write("\n" * bool(number) + printable(row["id"]) + "\n")
        if "error" in row:
            out.write(f"error: {printable(row['error'])}\n")
            continue
        support = row.get("support") or [[]] * len(row["order"])
        for index, sentence, own in zip(row["order"], row["sentences"], support, strict=True):
            out.write(f"{index + 1:>3}  {printable(sentence)}\n")
            out.writelines(f"       {printable(_citation(best))}\n" for best in own[:1])
        if candidates := row.get("candidates"):
            out.write("\nscore  order\n")
            for candidate in candidates:
                score = "    -" if candidate["score"] is None else f"{candidate['score']:5.3f}"
                out.write(f"{score}  {' '.join(str(i + 1) for i in candidate['order'])}\n")


def write_texts(rows: Iterable[Row], out: TextIO) -> None:
    """Each document in its own markup, or else one sentence a line. A blank line parts them."""
    for number, row in enumerate(row for row in rows if "error" not in row):
        text = row.get("rewritten") or "\n".join(row["sentences"])
        if out.isatty():
            text = "\n".join(printable(line.expandtabs()) for line in text.splitlines())
        out.write("\n" * bool(number) + text + "\n" * (not text.endswith(("\n", "\r"))))


def _citation(support: Row) -> str:
    date = f" ({support['date']})" if support["date"] else ""
    text = support["text"]
    quoted = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
    return f"from {support['document']}{date}, sentence {support['sentence'] + 1}: {quoted}"


def write_table(header: Sequence[str], rows: Sequence[Sequence[object]], out: TextIO) -> None:
    """Aligned columns: the first to the left, the rest to the right."""
    lines = [[printable(cell) for cell in line] for line in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        out.write("  ".join(cells).rstrip() + "\n")
