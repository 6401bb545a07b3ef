"""Finds a table's header: below any titles, and above the prose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

Cells = dict[int, Any]
"""A row's filled cells by column, so that a far-off cell costs no more than a near one."""


def filled_cells(cells: Iterable[tuple[int, Any]]) -> Cells:
    return {index: cell for index, cell in cells if is_filled(cell)}


def find_header(rows: Sequence[Cells], text_field: str | None) -> int | None:
    """The row that names the text's column, or else the fullest row above the prose."""
    prose = [index for index, row in enumerate(rows) if any(map(is_prose, row.values()))]
    widths = Counter(len(rows[index]) for index in prose or range(len(rows)))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    if (named := _row_naming_the_text(rows, width, text_names(text_field))) is not None:
        return named
    # A form's export has questions for names, but they are shorter than the answers.
    passages = [index for index in prose if any(_stops(cell) > 1 for cell in rows[index].values())]
    if width > 1 and 2 * len(passages) >= len(prose):
        prose = passages
    first = next((index for index in prose if len(rows[index]) >= width), len(rows))
    if not first:
        return None
    if width == 1 and prose:
        return first - 1
    widest = max(range(first), key=lambda index: len(rows[index]))
    has_index = width == 2 and list(rows[widest]) == [1]  # pandas leaves its index unnamed
    return widest if len(rows[widest]) > 1 or has_index or not prose else None


def text_names(text_field: str | None) -> set[str]:
    """What a header may call the text's column."""
    names = [text_field, text_field.partition(".")[0]] if text_field else ["text", "sentences"]
    return set(map(column_key, names))


def column_key(name: object) -> str:
    return " ".join(str(name)[:100].replace("_", " ").lower().split())


def is_filled(cell: object) -> bool:
    return cell is not None and not (isinstance(cell, str) and (not cell or cell.isspace()))


def is_prose(cell: object) -> bool:
    if isinstance(cell, list):
        return any(isinstance(item, str) and is_prose(item) for item in cell[:5])
    words = len(cell[:400].split()) if isinstance(cell, str) else 0
    return words >= 15 or _stops(cell) > (words < 4)


def _row_naming_the_text(rows: Sequence[Cells], width: int, wanted: set[str]) -> int | None:
    """The word can also be a title, or a value, as in a column of types."""
    named = [index for index, row in enumerate(rows) if wanted & set(map(column_key, row.values()))]
    full = [index for index in named if len(rows[index]) >= width] or named
    if not full:
        return None
    is_first = not any(len(row) >= len(rows[full[0]]) for row in rows[: full[0]])
    is_value = any(rows[index] != rows[full[0]] for index in full) or any(
        is_prose(cell) and column_key(cell) not in wanted for cell in rows[full[0]].values()
    )
    return full[0] if is_first or not is_value else None


def _stops(cell: object) -> int:
    """About how many sentences end in a cell's first lines. "Dr. Lee" has none."""
    if not isinstance(cell, str):
        return 0
    closers = "\"')\u201d\u2019" + ",]}" * cell.startswith(("[", "("))  # of a list, spelled out
    return sum(word.rstrip(closers).endswith((".", "!", "?")) for word in cell[:400].split()[1:])
