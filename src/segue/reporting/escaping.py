"""Users' text stays text: it never steers a terminal or runs in a spreadsheet."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")


def printable(text: object) -> str:
    """One line, with control characters spelled out."""
    return _UNPRINTABLE.sub(lambda c: " " if c[0] in "\t\r\n" else ascii(c[0])[1:-1], str(text))


def spreadsheet_cell(text: str) -> str:
    return f"'{printable(text)}" if _FORMULA.match(text) else printable(text)
