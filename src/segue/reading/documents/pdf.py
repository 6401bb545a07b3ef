"""PDF: the text layer, as lines with their place and type."""

import ctypes
import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple
from unicodedata import normalize

from segue.core.errors import SegueError, SegueWarning
from segue.core.limits import MAX_DOCUMENT_CHARACTERS, MAX_PDF_PAGES
from segue.extras import needing
from segue.reading.binary import read_bytes, reading_as
from segue.reading.decoding import too_long
from segue.reading.documents.pages import Face, Line, page_blocks
from segue.reading.documents.prose import MONOSPACE, prose_record
from segue.reading.record import ReadOptions, Record

_HYPHEN_MARKS = {2: "-", 0xFFFE: "-"}
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_LOOSE_ACCENT = re.compile("([\u00a8\u02dc\u00b8]|\u00b4(?=[aeiouAEIOU]))([a-zA-Z])")
_BOLD_NAMES = ("bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx")
_STAMP_CHARACTERS = 40
_COLUMN_GAP = 2.4
"""From one glyph's start to the next one's, in font sizes. No space between words is so wide."""


class _Glyph(NamedTuple):
    text: str
    x: float
    y: float
    """Along and across the direction of writing; `y` falls down the page."""
    face: Face
    after_space: bool


def read_pdf(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    with needing("office", f"{name}: reading PDF"):
        import pypdfium2

    with reading_as("PDF", name):
        try:
            document = pypdfium2.PdfDocument(read_bytes(stream, name))
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise SegueError(f"{name} has a password; save a copy without one") from None
            raise
        with closing(document):
            pages, scanned = _pages(document, name)
    if not any(pages) or scanned == len(pages):
        raise SegueError(f"{name} has no text layer; if it is a scan, run it through OCR first")
    if scanned:
        message = f"{name}: left out {scanned} page(s) that hold only pictures"
        warnings.warn(message, SegueWarning, stacklevel=1)
    yield prose_record(page_blocks(pages), name, options)


def _pages(document: Any, name: str) -> tuple[list[list[Line]], int]:
    """Each page's lines, and how many pages are pictures with no more text than a stamp."""
    from pypdfium2 import raw

    if len(document) > MAX_PDF_PAGES:
        raise SegueError(f"{name} has {len(document):,} pages, over the limit of {MAX_PDF_PAGES:,}")
    pages, scanned, characters = [], 0, 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as layer:
            if (characters := characters + layer.count_chars()) > MAX_DOCUMENT_CHARACTERS:
                raise too_long(name)
            if layer.count_chars() < _STAMP_CHARACTERS:
                scanned += any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            pages.append([_line(glyphs) for glyphs in _rows(_glyphs(layer.raw))])
    return pages, scanned


def _glyphs(layer: Any) -> list[_Glyph]:
    """In the order that they were set, which is the order of reading, also across columns."""
    from pypdfium2 import raw

    by_direction: dict[tuple[int, int], list[_Glyph]] = {}
    x, y = ctypes.c_double(), ctypes.c_double()
    owner, after_space = None, False
    for index in range(raw.FPDFText_CountChars(layer)):
        code = raw.FPDFText_GetUnicode(layer, index)
        text = _HYPHEN_MARKS.get(code) or (chr(code) if 32 < code < 0x110000 else " ")
        if text.isspace():
            after_space = True
            continue
        previous, owner = owner, bytes(raw.FPDFText_GetTextObject(layer, index))
        if owner != previous:
            face, (cos, sin) = _face_and_direction(layer, index)
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        along, across = x.value * cos + y.value * sin, y.value * cos - x.value * sin
        by_direction.setdefault((round(4 * cos), round(4 * sin)), []).append(
            _Glyph(text, along, across, face, after_space)
        )
        after_space = False
    # What runs another way is a watermark, or a stamp in the margin.
    return max(by_direction.values(), key=len, default=[])


def _face_and_direction(layer: Any, index: int) -> tuple[Face, tuple[float, float]]:
    from pypdfium2 import raw

    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    font = name.value.decode(errors="replace").lower()
    size = round(abs(raw.FPDFText_GetFontSize(layer, index) * _scale(matrix)), 1) or 1.0
    angle = math.atan2(matrix.b, matrix.a)
    face = Face(size, any(word in font for word in _BOLD_NAMES), bool(MONOSPACE.search(font)))
    return face, (math.cos(angle), math.sin(angle))


def _scale(matrix: Any) -> float:
    """Across the line only, since OCR stretches each word along it to fit the scan."""
    along = math.hypot(matrix.a, matrix.b)
    return (matrix.a * matrix.d - matrix.b * matrix.c) / along if along else 0.0


def _rows(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    row: list[_Glyph] = []
    for glyph in glyphs:
        if row and abs(glyph.y - row[-1].y) > 0.65 * max(glyph.face.size, row[-1].face.size):
            yield row
            row = []
        row.append(glyph)
    if row:
        yield row


def _line(glyphs: list[_Glyph]) -> Line:
    face = Counter(glyph.face for glyph in glyphs).most_common(1)[0][0]
    baseline = next(glyph.y for glyph in glyphs if glyph.face == face)
    text, has_gap, last = "", False, glyphs[0]
    for glyph in glyphs:
        is_raised = glyph.face.size < 0.9 * face.size and glyph.y > baseline + 0.15 * face.size
        # A footnote's mark, unless it is the power in "m2" or "10-3".
        if not (is_raised and not glyph.text.isalpha() and not _takes_power(text)):
            is_far = glyph.x - last.x > _COLUMN_GAP * face.size
            has_gap = has_gap or (is_far and len(text) > 4)  # less is a list's marker
            text += " " * (glyph.after_space or is_far) + glyph.text
        last = glyph

    share = sum(glyph.face.is_bold for glyph in glyphs) / len(glyphs)
    face = Face(face.size, share > 0.9, all(glyph.face.is_monospace for glyph in glyphs))
    return Line(_as_typed(text), glyphs[0].x, last.x + face.size / 2, baseline, face, has_gap)


def _as_typed(text: str) -> str:
    """Undoes ligatures, surrogate pairs, and the accents that TeX sets before their letter."""
    text = text.translate(_LIGATURES).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _LOOSE_ACCENT.sub(
        lambda m: normalize("NFC", m[2] + normalize("NFKD", m[1])[1]), text
    ).strip()


def _takes_power(text: str) -> bool:
    word = text[-6:].rpartition(" ")[2]
    return word in ("m", "km", "cm", "mm") or (word.startswith("10") and word[-1] not in ".,;")
