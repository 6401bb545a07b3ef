"""A page's text layer, as glyphs with their place and type."""

import ctypes
import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from segue.reading.documents.pdf.links import Link
from segue.reading.documents.prose import MONOSPACE

UNMAPPED = 0x10FF00
"""A glyph that has only a control code is kept as this plus the code. It may be a ligature."""
_BOLD_NAMES = ("bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx")


class Face(NamedTuple):
    size: float
    is_bold: bool
    is_monospace: bool


class Glyph(NamedTuple):
    text: str
    x: float
    y: float
    """Along and across the direction of writing; `y` falls down the page."""
    face: Face
    after_space: bool
    link: str = ""


def read_glyphs(layer: Any, links: Sequence[Link] = ()) -> list[Glyph]:
    """In the order that they were set, which is the order of reading, also across columns."""
    from pypdfium2 import raw

    @cache
    def links_at(height: int) -> list[Link]:
        return [link for link in links if link.bottom - 1 <= height <= link.top]

    by_direction: dict[tuple[int, int], list[Glyph]] = {}
    x, y = ctypes.c_double(), ctypes.c_double()
    owner, after_space = None, False
    for index in range(raw.FPDFText_CountChars(layer)):
        code = raw.FPDFText_GetUnicode(layer, index)
        text = chr(code) if 31 < code < 0xFFFE or 0xFFFF < code < UNMAPPED else _odd(layer, index)
        if text.isspace():
            after_space = True
            continue
        previous, owner = owner, bytes(raw.FPDFText_GetTextObject(layer, index))
        if owner != previous:
            face, (cos, sin) = _face_and_direction(layer, index)
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        along, across = x.value * cos + y.value * sin, y.value * cos - x.value * sin
        if math.isfinite(along + across):
            level = links and links_at(round(y.value))
            link = next((li.address for li in level if li.left <= x.value + 1 < li.right - 1), "")
            by_direction.setdefault((round(4 * cos), round(4 * sin)), []).append(
                Glyph(text, along, across, face, after_space, link)
            )
        after_space = False
    # What runs another way is a watermark, or a stamp in the margin.
    return max(by_direction.values(), key=len, default=[])


def _odd(layer: Any, index: int) -> str:
    from pypdfium2 import raw

    code = raw.FPDFText_GetUnicode(layer, index)
    if code == 0xFFFE or raw.FPDFText_IsHyphen(layer, index):
        return "-"
    is_space = code in (9, 10, 13) and not raw.FPDFText_HasUnicodeMapError(layer, index)
    return " " if is_space else chr(UNMAPPED + (code if code < 32 else 0))


def _face_and_direction(layer: Any, index: int) -> tuple[Face, tuple[float, float]]:
    from pypdfium2 import raw

    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    font = name.value.decode(errors="replace").lower()
    size = round(abs(raw.FPDFText_GetFontSize(layer, index) * _scale(matrix)), 1)
    angle = math.atan2(matrix.b, matrix.a)
    is_bold, is_monospace = any(word in font for word in _BOLD_NAMES), MONOSPACE.search(font)
    face = Face(size if 0 < size < math.inf else 1.0, is_bold, bool(is_monospace))
    return face, (math.cos(angle), math.sin(angle))


def _scale(matrix: Any) -> float:
    """Across the line only, since OCR stretches each word along it to fit the scan."""
    along = math.hypot(matrix.a, matrix.b)
    return (matrix.a * matrix.d - matrix.b * matrix.c) / along if along else 0.0
