"""A comparison of two sets of texts, for the terminal."""

from collections.abc import Iterator
from typing import TextIO

from segue.reporting.escaping import printable
from segue.reporting.terminal import Row

_LEVEL = 0.05


def write_comparison(result: Row, out: TextIO) -> None:
    out.writelines(f"{printable(line)}\n" for line in _lines(result))


def _lines(result: Row) -> Iterator[str]:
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
        if p < _LEVEL and result["low"] * result["high"] > 0:
            yield f"{'A' if result['difference'] > 0 else 'B'} scores higher."
        else:
            yield "These pairs do not show a difference."
    left_out = {
        "only in A": result["only_in_a"],
        "only in B": result["only_in_b"],
        "with no score on one side": result["unscored_pairs"],
    }
    if any(left_out.values()):
        yield f"Left out: {', '.join(f'{n} {why}' for why, n in left_out.items() if n)}."
    yield ""
    yield result["signature"]
