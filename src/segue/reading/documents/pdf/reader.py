"""PDF: the prose of its text layer."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing

from segue.core.errors import SegueError, SegueWarning
from segue.extras import needing
from segue.progress import steps
from segue.reading.binary import read_bytes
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
    yield record_of_blocks(blocks, name, options)
