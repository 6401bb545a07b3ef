"""An explanation for the terminal. Sentences are counted from 1 here, as people count."""

import shutil
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TextIO

from segue.reporting.escaping import printable
from segue.reporting.terminal import Row, band, score_text

_WIDEST = 100
_BAR = 10


def write_explanations(rows: Iterable[Row], out: TextIO) -> None:
    width = min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns)
    for number, row in enumerate(rows):
        out.write("\n" * bool(number))
        out.writelines(f"{line}\n" for line in _lines(row, width))


def describe_move(move: Row, n_sentences: int) -> str:
    first, length, to = move["sentence"] + 1, move["length"], move["to"]
    moved = f"sentence {first}" if length == 1 else f"sentences {first} to {first + length - 1}"
    if to in (0, n_sentences - length):
        return f"Move {moved} to the {'end' if to else 'start'}"
    return f"Move {moved} after sentence {to if to < first else to + length}"


def _lines(row: Row, width: int) -> Iterator[str]:
    name = printable(row["id"])
    if row.get("score") is None:
        yield f"{name}: no score: {printable(row.get('error') or row['reason'])}"
        for finding in row.get("findings", ()):
            yield printable(f"sentence {finding['sentence'] + 1}: {_brief(finding)}")
        yield from _left_out(row, width)
        return
    yield f"{name}: {score_text(row['score'])}, {band(row['score'])}"
    yield ""
    findings = defaultdict(list)
    for finding in row["findings"]:
        findings[finding["sentence"]].append(finding)

    def wrapped(label: str, text: str) -> list[str]:
        indents = {"initial_indent": label, "subsequent_indent": " " * len(label)}
        return textwrap.wrap(printable(text), max(width, 40), **indents) or [label]  # type: ignore[arg-type]

    for index, sentence in enumerate(row["sentences"]):
        if index:
            link = row["links"][index - 1]
            filled = round(_BAR * link["score"])
            gauge = f"       {'#' * filled}{'.' * (_BAR - filled)} {link['score']:.2f}"
            is_break = row["paragraphs"][index] != row["paragraphs"][index - 1]
            said = [finding["reason"] for finding in findings[index]]
            reasons = [reason for reason in link["reasons"] if reason not in said]
            if link["weak"]:
                yield from wrapped(f"{gauge}  ", f"weak{': ' * bool(reasons)}{'; '.join(reasons)}")
            else:
                yield gauge + "  new paragraph" * is_break
        yield from wrapped(f"{index + 1:>3}  ", sentence)
        for finding in findings[index]:
            yield from wrapped("     ! ", _brief(finding))
    yield ""
    if cause := row["cause"]:
        order = " ".join(str(index + 1) for index in cause["order"] or ())
        yield from wrapped("", cause["message"] + f" Try {order}." * bool(order))
    for tip in row["tips"]:
        yield from wrapped("", f"Sentence {tip['sentence'] + 1}: {tip['message']}")
    for move in row["moves"]:
        yield f"{describe_move(move, len(row['sentences']))} (+{move['gain']:.3f})."
    if not (row["moves"] or cause):
        count = len(row["findings"])
        yield f"{count or 'No'} finding{'s' * (count != 1)}."
    yield from _left_out(row, width)


def _left_out(row: Row, width: int) -> Iterator[str]:
    """A line for each reason, which quotes the first few parts."""
    by_reason = defaultdict(list)
    for part in row.get("left_out", ()):
        by_reason[part["reason"]].append(part["text"])
    if by_reason:
        yield from ("", "Left out:")
    for reason, texts in by_reason.items():
        quotes = [
            f'"{textwrap.shorten(text, 50, placeholder="...")}"' for text in texts[:3] if text
        ]
        more = [f"and {len(texts) - 3} more"] * (len(texts) > 3)
        line = printable(f"{reason} ({len(texts)})  {', '.join(quotes + more)}")
        yield from textwrap.wrap(
            line, max(width, 40), initial_indent="  ", subsequent_indent="    "
        )


def _brief(finding: Row) -> str:
    last = finding["sentence"] + finding["length"]
    extent = f"with all up to sentence {last}, " * (finding["length"] > 1)
    return f"{extent}{finding['reason']} [{finding['rule']}]"
