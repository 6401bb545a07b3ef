"""A grid as text: drawn for people, or in the formats that other tools read."""

import shutil
from collections.abc import Iterable, Iterator
from typing import TextIO

from segue.annotation.entity_grid import Grid
from segue.core.errors import SetupError
from segue.reporting.escaping import printable
from segue.reporting.formats import write_csv, write_json_lines
from segue.reporting.terminal import Row, write_table


def write_grids(rows: Iterable[Row], format: str, out: TextIO) -> None:
    """Each row has an `id`, and a `grid` or an `error`. An extension's names its `feature`."""
    if format == "jsonl":
        write_json_lines(map(_plain, rows), out)
    elif format == "csv":
        cells = (cell for row in rows for cell in _cells(row))
        write_csv(cells, ["id", "sentence", "entity", "role", "feature", "error"], out)
    else:
        for number, row in enumerate(row for row in rows if "grid" in row):
            if format == "brown" and number:
                raise SetupError("a Brown file holds one grid; for several, use --format cohere")
            if format == "brown":
                write_brown(row["grid"], out)
            elif format == "cohere":
                write_cohere(row["grid"], row["id"], out)
            else:
                draw_grid(row["grid"], ": ".join(map(str, _label(row).values())), out)


def _label(row: Row) -> Row:
    return {key: row[key] for key in ("id", "feature") if key in row}


def _plain(row: Row) -> Row:
    if "grid" not in row:
        return row
    return {**_label(row), "entities": row["grid"].entities, "grid": row["grid"].rows()}


def _cells(row: Row) -> Iterator[Row]:
    if "grid" not in row:
        yield row
        return
    grid, filled = row["grid"], row["grid"].cells.tocoo()
    for sentence, column, cell in zip(*filled.coords, filled.data, strict=True):
        entity, role = grid.entities[column], grid.symbols[cell]
        yield {**_label(row), "sentence": int(sentence), "entity": entity, "role": role}


def write_brown(grid: Grid, out: TextIO) -> None:
    """The Brown Coherence Toolkit's format: a row for each entity."""
    for entity, cells in zip(grid.entities, zip(*grid.rows(), strict=True), strict=True):
        name = printable("_".join(entity.upper().split()))
        out.write(f"{name:>20} {' '.join(cells)}\n")


def write_cohere(grid: Grid, name: object, out: TextIO) -> None:
    """Cohere's format: a row for each sentence, and no names of entities."""
    rows = grid.rows() if grid.entities else []
    out.write(f"# id={printable(name)}\n" + "".join(f"{''.join(row)}\n" for row in rows) + "\n")


def draw_grid(grid: Grid, name: object, out: TextIO) -> None:
    """Entities down the side, those that recur first, and sentences across in as many as fit."""
    out.write(f"{printable(name)}\n")
    if not grid.entities:
        out.write("no entities\n\n")
        return
    columns = list(zip(*grid.rows(), strict=True))
    by_count = sorted(range(len(columns)), key=lambda column: -grid.mention_counts[column])
    n = len(columns[0])
    cell_width = 2 + max(len(str(n)), *map(len, grid.symbols))
    room = shutil.get_terminal_size((100, 0)).columns - max(map(len, grid.entities))
    step = max(2, room // cell_width)
    for start in range(0, n, step):
        rows = [[grid.entities[c], *columns[c][start : start + step]] for c in by_count]
        present = [row for row in rows if set(row[1:]) != {grid.symbols[0]}]
        write_table(["", *map(str, range(start + 1, min(n, start + step) + 1))], present, out)
        out.write("\n")
