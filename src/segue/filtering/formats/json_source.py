"""JSON as it was written. To parse a record and print it again would change its numbers."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from segue.core.errors import SegueError
from segue.core.json_text import json_text
from segue.filtering.verdicts import Verdict
from segue.reading.decoding import decode
from segue.reading.values import parse_json

_BETWEEN = re.compile(r"[ \t\r\n,:]*")
_value_at = json.JSONDecoder(strict=False, parse_int=str).raw_decode


def parsed(source: str, name: str, encoding: str | None = None) -> Any:
    """Sources here are bytes read as Latin-1, which gives each byte back unchanged."""
    data = source.encode("latin-1").strip()
    try:
        return parse_json(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return parse_json(decode(data, name, encoding))


def spans(source: str, opening: int) -> Iterator[tuple[int, int]]:
    """Of an array's elements, or an object's keys and values. The last is its closing bracket."""
    end = opening + 1
    while True:
        start = next(_BETWEEN.finditer(source, end)).end()
        if source.startswith(("]", "}"), start):
            yield start, start + 1
            return
        try:
            _, end = _value_at(source, start)
        except (ValueError, RecursionError) as error:
            raise SegueError(f"not valid JSON: {error}") from None
        yield start, end


def with_verdict(source: str, verdict: Verdict) -> str:
    """A record with the verdict's keys added, in place of any that an earlier run added."""
    added, fields = verdict.added_fields, None
    with suppress(SegueError):
        fields = parsed(source, "a dropped record")
    if not isinstance(fields, dict):
        line = source.encode("latin-1").strip().decode(errors="backslashreplace")
        return json_text({"segue_line": line} | added)
    members = source[source.index("{") + 1 : source.rindex("}")]
    if added.keys() & fields.keys():
        parts = list(spans(source, source.index("{")))
        members = ", ".join(
            source[start:end]
            for (start, key_end), (_, end) in zip(parts[::2], parts[1::2], strict=False)
            if source[start + 1 : key_end - 1] not in added
        )
    members = members.rstrip()
    return "{" + members + ", " * bool(members) + json_text(added)[1:]
