"""Fixes -> a file's new bytes, or a diff. Every byte that a fix does not name stays."""

import codecs
import difflib
import re
from collections.abc import Sequence

from segue.core.errors import SegueError
from segue.core.findings import Finding, Fix, combined, compatible

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    *((b"", name) for name in ("utf-8", "cp1252", "mac_roman", "utf-16-le", "utf-16-be")),
)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def chosen_fixes(findings: Sequence[Finding]) -> list[Fix]:
    """Where two fixes work on one passage, the surer one."""
    surest = sorted(findings, key=lambda finding: -finding.confidence)
    return compatible(finding.fix for finding in surest if finding.fix)


def fixed_bytes(data: bytes, text: str, fixes: Sequence[Fix], name: str) -> bytes:
    """`text` is what `data` was read as. It is written as it came, which is proved first."""
    for mark, encoding in _MARKS:
        if mark + text.encode(encoding, "replace") == data:
            return mark + combined(fixes).apply(text).encode(encoding)
    raise SegueError(f"{name} was not fixed: only text files in UTF or a Western code page can be")


def unified_diff(before: str, after: str, name: str) -> str:
    lines = difflib.unified_diff(_LINE.findall(before), _LINE.findall(after), name, name)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
