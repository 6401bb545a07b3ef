"""Plain text and JSON Lines."""

import io
import json
from collections.abc import Iterator
from typing import Any

from segue.core.errors import SegueError
from segue.core.limits import MAX_NESTING
from segue.reading.decoding import is_fence, read_lines, read_text
from segue.reading.record import BadRecord, ReadOptions, Record, read_fields


def read_plain(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    yield Record(id=name, text=read_text(stream, name), split=options.split)


def read_json_lines(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    for number, line in enumerate(read_lines(stream, name), start=1):
        if not line.strip() or is_fence(line):
            continue
        place = f"{name}:{number}"
        try:
            fields = parse_json(line.strip())
        except SegueError as error:
            yield BadRecord(place, f"{place}: {error}")
        else:
            yield read_fields(fields, place, options)


def parse_json(text: str) -> Any:
    too_deep = f"nested over the limit of {MAX_NESTING} levels"
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise SegueError(f"not valid JSON: {error.msg} ({line}column {error.colno})") from None
    except RecursionError:
        raise SegueError(too_deep) from None
    except ValueError:
        raise SegueError("not valid JSON: a number has thousands of digits") from None
    if text.count("[") + text.count("{") > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise SegueError(too_deep)
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while nested := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [v for item in nested for v in (item.values() if isinstance(item, dict) else item)]
    return depth
