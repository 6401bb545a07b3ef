"""PDF: the prose of its text layer."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing

from segue.core.blocks import Mark
from segue.core.errors import SegueError, SegueWarning
from segue.extras import needing
from segue.progress import steps
from segue.reading.binary import read_bytes
from segue.reading.documents.marks import Marked, with_marks
from segue.reading.documents.pdf.lines import Line
from segue.reading.documents.pdf.paragraphs import page_blocks
from segue.reading.documents.pdf.worker import read_pages
from segue.reading.documents.prose import record_of_blocks
from segue.reading.record import ReadOptions, Record


def read_pdf(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    with needing("office", f"{name}: reading PDF"):
        import pypdfium2  # noqa: F401
        import spellchecker  # noqa: F401

    with closing(read_pages(read_bytes(stream, name), name)) as reading:
        pages = list(steps(reading))
    scanned = sum(page.is_picture for page in pages)
    if not any(page.lines for page in pages) or scanned == len(pages):
        raise SegueError(f"{name} has no text layer; if it is a scan, run it through OCR first")
    if scanned:
        message = f"{name}: left out {scanned} page(s) that hold only pictures"
        warnings.warn(message, SegueWarning, stacklevel=1)
    blocks = page_blocks([page.lines for page in pages], keep_lines=options.split == "lines")
    marked = [own for number, page in enumerate(pages) for own in _marked(page.lines, number)]
    yield record_of_blocks(with_marks(blocks, marked), name, options)


def _marked(lines: list[Line], page: int) -> Iterator[Marked]:
    """A note's text is a line of the same page that opens with its mark, raised or not."""
    raised: set[str] = set()
    for line in lines:
        if (typed := re.match(r"\d+|[*\u2020\u2021]+", line.text)) and typed[0] in raised:
            yield Marked(line.text, Mark(0, 0, "text", f"{page}:{typed[0]}"))
        for text, mark in line.marked:
            if mark.kind == "note":
                raised.add(mark.target)
                mark = Mark(*mark[:2], "note" if mark.start else "text", f"{page}:{mark.target}")
            yield Marked(text, mark)
