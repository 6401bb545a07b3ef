"""Jupyter notebooks: the Markdown cells as one document, with places in the file's own JSON."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from segue.core.blocks import Block, Kind, Part
from segue.core.errors import SegueError
from segue.progress import steps
from segue.reading.binary import reading_as
from segue.reading.decoding import read_source
from segue.reading.documents.aligning import aligned
from segue.reading.documents.markdown.blocks import markdown_blocks
from segue.reading.documents.nesting import naming
from segue.reading.documents.passes import finished
from segue.reading.record import ReadOptions, Record

_SOURCE = re.compile(r'"source"\s*:\s*')
_ESCAPE = re.compile(r'\\(?:u....|.)|"')
_BOXES_IN_A_CELL = 100_000


def read_notebook(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    text = read_source(stream, name, options.encoding)
    with reading_as("notebook", name):
        notebook = json.loads(text.removeprefix("\ufeff"))
        if "worksheets" in notebook:
            raise SegueError(f"{name} is in an old format; open it in Jupyter, and save it again")
        cells = list(_cells(notebook["cells"], text))
    blocks: list[Block] = []
    for number, (kind, source, start, end) in enumerate(steps(cells)):
        if kind == "markdown":
            with naming(name):
                found = markdown_blocks(source)
            boxed = [replace(b, box=b.box and b.box + number * _BOXES_IN_A_CELL) for b in found]
            placed = aligned(boxed, _ESCAPE.sub(_as_shown, text[start:end]), start)
            blocks += [replace(block, fixable=False) for block in placed]
        elif source.strip():
            blocks.append(Block(source, Kind.CODE, start=start, end=end))
    parts = tuple(Part(cell[2], f"cell {n}", 0) for n, cell in enumerate(cells, start=1))
    yield Record(
        name, text, split=options.split, markup="plain", blocks=finished(blocks), parts=parts
    )


def _cells(cells: list[dict[str, Any]], text: str) -> Iterator[tuple[str, str, int, int]]:
    """Each cell's kind and source, and the span of that source's JSON."""
    keys, decoder = _SOURCE.finditer(text), json.JSONDecoder()
    for cell in (cell for cell in cells if "source" in cell):
        for key in keys:  # metadata may have the key too
            value, end = decoder.raw_decode(text, key.end())
            if value == cell["source"]:
                yield cell["cell_type"], "".join(value), key.end(), end
                break


def _as_shown(match: re.Match[str]) -> str:
    """Of the same length, so that offsets hold."""
    shown = " " if match[0] == '"' else json.loads(f'"{match[0]}"')
    return shown.rjust(len(match[0]))
