"""Fixes -> a file's new bytes, or a diff. Every byte that a fix does not name stays."""

import codecs
import difflib
import re
from collections.abc import Callable, Iterator, Sequence

from segue.core.findings import Finding, Fix, compatible
from segue.reading.decoding import NARROW

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    *((b"", name) for name in ("utf-8", *NARROW, "utf-16-le", "utf-16-be")),
)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def chosen_fixes(findings: Sequence[Finding], *, unsafe: bool = False) -> list[Fix]:
    """Where two fixes work on one passage: the safe one, or else the surer."""
    surest = sorted(findings, key=lambda finding: -finding.confidence)
    fixes = sorted((f.fix for f in surest if f.fix), key=lambda fix: not fix.safe)
    return compatible(fix for fix in fixes if fix.safe or unsafe)


def encoder_of(data: bytes, text: str, named: str | None) -> Callable[[str], bytes] | None:
    """`text` is what `data` was read as. None unless it can be written back just as it came."""
    for mark, encoding in (*_MARKS, (b"", named or "utf-8")):
        if mark + text.encode(encoding, "replace") == data:
            return lambda fixed: mark + fixed.encode(encoding)
    return None


def unified_diff(before: str, after: str, name: str) -> Iterator[str]:
    for line in difflib.unified_diff(_LINE.findall(before), _LINE.findall(after), name, name):
        yield line.removesuffix("\n") + "\n"
        if not line.endswith("\n"):
            yield "\\ No newline at end of file\n"
