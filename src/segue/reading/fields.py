"""Finds a record's values: by key, or by a path such as `response.choices.0.message.content`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from segue.core.errors import SegueError
from segue.reading.chat import CHAT_KEYS, is_chat
from segue.reading.values import parse_cell

_BRACKETED = re.compile(r"\[(-?\d+)\]")
_INDEX = re.compile(r"-?[0-9]{1,9}")
_LONGEST_PATH = 500
_MOST_KEYS_SHOWN = 40


def find_field(fields: Mapping[str, Any], name: str) -> Any:
    """The value under a key or at the end of a path, or None. Letter case does not matter."""
    value = _under(fields, name)
    if value is not None or ("." not in name and "[" not in name):
        return value
    value, _, left = _follow(fields, name)
    return None if left else value


def find_content(fields: Mapping[str, Any], text_field: str | None) -> tuple[str, Any]:
    """The name and value of the field to judge: a text, a list of sentences or a chat."""
    names = [text_field] if text_field else ["sentences", "text"]
    for name in names:
        if (content := find_field(fields, name)) is not None:
            return name, content
    for name in () if text_field else CHAT_KEYS:
        if is_chat(content := find_field(fields, name)):
            return name, content
    raise SegueError(_why_missing(fields, names[::-1]))


def first_step(path: str, keys: Sequence[str]) -> str | None:
    """The key, or column, in which a path starts."""
    reached = path if path in keys else _follow(dict.fromkeys(keys, True), path)[1]
    alike = (key for key in keys if reached and _folded(key) == _folded(reached))
    return reached if reached in keys else next(alike, None)


def kind_of(value: object) -> str:
    kinds = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}
    return (
        "null"
        if value is None
        else kinds.get(type(value), f"a value of type {type(value).__name__}")
    )


def _under(fields: Mapping[str, Any], name: str) -> Any:
    if fields.get(name) is not None:
        return fields[name]
    wanted = _folded(name)
    alike = [value for key, value in fields.items() if _folded(key) == wanted]
    return alike[0] if len(alike) == 1 else None


def _folded(key: object) -> str:
    return str(key).strip().lower()


def _follow(fields: Mapping[str, Any], path: str) -> tuple[Any, str, list[str]]:
    """Goes as far as it can. Gives the value there, the path to it, and the steps that are left."""
    steps = _BRACKETED.sub(r".\1", path).split(".") if len(path) <= _LONGEST_PATH else [path]
    value: Any = fields
    at = 0
    while at < len(steps):
        if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
            with suppress(SegueError):  # a table's cell holds its object as text
                value = parse_cell(value)
        if not (found := _step(value, steps[at:])):
            break
        value, at = found[0], at + found[1]
    return value, ".".join(steps[:at]), steps[at:]


def _step(value: Any, steps: list[str]) -> tuple[Any, int] | None:
    """The next value, and how many steps lead to it: a flattened table's keys hold dots."""
    if isinstance(value, list | tuple):
        is_index = _INDEX.fullmatch(steps[0]) and -len(value) <= int(steps[0]) < len(value)
        return (value[int(steps[0])], 1) if is_index else None
    keys = set(map(_folded, value)) if isinstance(value, Mapping) else ()
    for count in range(len(steps), 0, -1):
        if _folded(key := ".".join(steps[:count])) in keys:
            return _under(value, key), count
    return None


def _why_missing(fields: Mapping[str, Any], names: list[str]) -> str:
    for name in names:
        wanted = _folded(name)
        if len(alike := [key for key in fields if _folded(key) == wanted]) > 1:
            return f"the text could be in {' or '.join(map(repr, alike))}; --text-field names one"
        value, reached, left = _follow(fields, name)
        if not left:
            return f"{name!r} is null"
        if reached:
            return f"no {name!r}, since {reached!r} {_described(value)}"
    either = " or ".join(map(repr, names))
    return f"no {either} in a record with {_listed(fields)}; --text-field names another key"


def _described(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"has {_listed(value)}"
    if isinstance(value, list | tuple):
        return f"is a list of {len(value)}, counted from 0"
    return f"is {kind_of(value)}"


def _listed(fields: Mapping[str, Any]) -> str:
    return ", ".join(map(repr, list(fields)[:_MOST_KEYS_SHOWN])) or "no keys"
