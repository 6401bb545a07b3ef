"""A comparison of systems, for the terminal and as CSV."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TextIO

from segue.reporting.escaping import printable
from segue.reporting.formats import write_csv
from segue.reporting.terminal import Row, score_text, write_table

Table = tuple[list[str], list[list[str]]]
_LONGEST_PROMPT, _MOST_REASONS = 90, 2


def write_comparison(result: Row, out: TextIO) -> None:
    def write_lines(lines: Iterable[str]) -> None:
        out.writelines(f"{printable(line)}\n" for line in [*lines, ""])

    write_lines([result["conclusion"]])
    if "a" in result:
        write_lines(_two_sets(result))
    write_table(*systems_table(result), out)
    write_lines(["", *notes_on_ranks(result)])
    if "a" not in result:
        write_table(*pairs_table(result), out)
        write_lines([])
    if faults := faults_table(result):
        write_table(*faults, out)
        write_lines([])
    if notes := list(notes_on_length(result)):
        write_lines(notes)
    write_lines(_worst_answers(result))
    out.write(f"{printable(result['signature'])}\n")


def write_comparison_csv(result: Row, out: TextIO) -> None:
    """Two sets make one row. Otherwise each system has a row, with a column for each rule."""
    if "a" in result:
        write_csv([result], list(takewhile(lambda key: key != "n_ids", result)), out)
        return
    rows = [
        {key: value for key, value in own.items() if key not in ("faults", "worst")}
        | {f"faults_{rule}": rate for rule, rate in (own["faults"] or {}).items()}
        | {"n_ids": result["n_ids"], "signature": result["signature"]}
        for own in result["systems"]
    ]
    write_csv(rows, list(rows[0]), out)


def systems_table(result: Row) -> Table:
    header = ["system", "rank", "mean", "95% interval", "words", "at equal length", "no score"]
    return header, [
        [
            own["system"],
            str(own["rank"]),
            f"{own['mean']:.3f}",
            _interval(own, ".3f"),
            f"{own['words']:.0f}",
            _number(own["mean_at_equal_length"], ".3f"),
            f"{own['unscored']} of {own['answers']}",
        ]
        for own in result["systems"]
    ]


def pairs_table(result: Row) -> Table:
    return ["pair", "difference", "95% interval", "corrected p", "clear"], [
        [
            f"{pair['a']} - {pair['b']}",
            f"{pair['difference']:+.3f}",
            _interval(pair, "+.3f"),
            _number(pair["p_holm"], ".2g"),
            "yes" if pair["significant"] else "no",
        ]
        for pair in result["pairs"]
    ]


def faults_table(result: Row) -> Table | None:
    if (rules := result["systems"][0]["faults"]) is None:
        return None
    return ["faults in 100 sentences", "all", *rules], [
        [
            own["system"],
            *(f"{r:.1f}" for r in (sum(own["faults"].values()), *own["faults"].values())),
        ]
        for own in result["systems"]
    ]


def notes_on_ranks(result: Row) -> Iterator[str]:
    yield f"Prompts compared: {result['n_ids']}."
    if left_out := result["ids_left_out"]:
        yield f"Left out, since a system lacks them or no answer has a score: {left_out}."
    if any(own["unscored"] for own in result["systems"]):
        yield "An answer with no score (empty, failed or too short to judge) counts as 0."
    if result["n_ids"] < result["ids_needed"]:
        yield "With so few prompts, ranks only follow the means."
    else:
        yield "A rank is one more than the number of systems that score clearly higher."


def notes_on_length(result: Row) -> Iterator[str]:
    length = result["length"]
    correlations = [
        f"{length[key]:+.2f} {where}"
        for key, where in (("across_systems", "across systems"), ("within_ids", "within an id"))
        if length[key] is not None
    ]
    if correlations:
        yield f"Spearman's correlation of score with length: {', '.join(correlations)}."
    if length["gain_by_doubling"] is not None:
        equal = [own["mean_at_equal_length"] for own in result["systems"]]
        outcome = "stays" if equal == sorted(equal, reverse=True) else "changes"
        yield (
            f"Twice the words go with {length['gain_by_doubling']:+.3f}. "
            f"At equal length, the order of the systems {outcome}."
        )


def _two_sets(result: Row) -> Iterator[str]:
    yield "   mean  higher in"
    for side in "ab":
        wins = f"{result[f'{side}_higher']} of {result['n_pairs']}"
        yield f"{side.upper()} {result[f'mean_{side}']:.3f}  {wins:>9}  {result[side]}"
    yield ""
    difference, p = f"A - B: {result['difference']:+.3f}", result["p_value"]
    if p is None:
        yield f"{difference}. One pair allows no interval and no test."
    else:
        yield f"{difference}, 95% interval {result['low']:+.3f} to {result['high']:+.3f}"
        yield f"Wilcoxon signed-rank test: p = {p:.2g}"
    left_out = {
        "only in A": result["only_in_a"],
        "only in B": result["only_in_b"],
        "with no score on either side": result["unscored_pairs"],
    }
    if any(left_out.values()):
        yield f"Left out: {', '.join(f'{n} {why}' for why, n in left_out.items() if n)}."


def _worst_answers(result: Row) -> Iterator[str]:
    """Only each system's very worst. JSON and the page have more."""
    yield "Each system's worst answer"
    for own in result["systems"]:
        for row in own["worst"][:1]:
            score = "no score" if row["score"] is None else score_text(row["score"])
            yield f"  {own['system']}: {score}, {row['id']}"
            if row["prompt"]:
                prompt = textwrap.shorten(row["prompt"], _LONGEST_PROMPT, placeholder="...")
                yield f"    Prompt: {prompt}"
            yield from (f"    {reason}" for reason in row["reasons"][:_MOST_REASONS])


def _number(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _interval(row: Row, form: str) -> str:
    return "-" if row["low"] is None else f"{row['low']:{form}} to {row['high']:{form}}"
