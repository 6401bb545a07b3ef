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
    """A note's text is a later line that opens with its mark, raised or in small type."""
    cited: dict[str, float] = {}  # each mark, and the size of the type that it stands in
    for line in lines:
        typed = re.match(r"\d+|[*\u2020\u2021]+", line.text)
        if typed and line.face.size < 0.94 * cited.get(typed[0], 0):
            yield Marked(line.text, Mark(0, 0, "text", f"{page}:{typed[0]}"))
        for text, mark in line.marked:
            if mark.kind == "note":
                opens_note = not mark.start and mark.target in cited
                cited.setdefault(mark.target, line.face.size)
                mark = Mark(*mark[:2], "text" if opens_note else "note", f"{page}:{mark.target}")
            yield Marked(text, mark)
