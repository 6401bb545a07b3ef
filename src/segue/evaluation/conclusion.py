"""A leaderboard's result, in words."""

from collections.abc import Iterator, Sequence

from segue.batch.rows import Row

_MOST_SYSTEMS_IN_FULL = 4


def conclusion(board: Row) -> str:
    """Such as "B is clearly above C; A and B cannot be told apart"."""
    if (n := board["n_ids"]) < board["ids_needed"]:
        first = [own["system"] for own in board["systems"] if own["rank"] == 1]
        return (
            f"{n} {'prompt is' if n == 1 else 'prompts are'} too few to tell the systems apart: "
            f"that takes at least {board['ids_needed']}. "
            f"So far, {_listed(first)} {'has' if len(first) == 1 else 'share'} the highest mean."
        )
    names = [own["system"] for own in board["systems"]]
    if not any(pair["significant"] for pair in board["pairs"]):
        return f"{_listed(names)} cannot be told apart on these {n} prompts."
    subjects = names if len(names) <= _MOST_SYSTEMS_IN_FULL else names[:1]
    return "; ".join(_clauses(subjects, board["pairs"])) + "."


def _clauses(subjects: Sequence[str], pairs: Sequence[Row]) -> Iterator[str]:
    def below(name: str, clearly: bool) -> list[str]:
        return [pair["b"] for pair in pairs if (pair["a"], pair["significant"]) == (name, clearly)]

    for name in subjects:
        if beaten := below(name, True):
            yield f"{name} is clearly above {_listed(beaten)}"
    for name in subjects:
        if len(close := below(name, False)) == 1:
            yield f"{name} and {close[0]} cannot be told apart"
        elif close:
            yield f"{name} cannot be told apart from {_listed(close, 'or')}"


def _listed(names: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else names[0]
