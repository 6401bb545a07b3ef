"""Lists and objects that come as text: JSON, and what Python prints, as pandas saves a cell."""

import ast
import json
import re
import warnings
from typing import Any

from segue.core.errors import SegueError
from segue.core.limits import MAX_NESTING

_TOO_DEEP = f"nested over the limit of {MAX_NESTING} levels"
_TOKEN = re.compile(
    r"""[\s,:]*+(?:
        (?P<string>u?(?:'[^'\\\n]*+(?>(?:\\.[^'\\\n]*+)*)'|"[^"\\\n]*+(?>(?:\\.[^"\\\n]*+)*)"))
      | (?P<opening>[\[{(]|[\w.]++\()
      | (?P<closing>[\]})])
      | dtype=(?:\w+|'[^']*')
      | (?P<word>[\w.+<>-]++)
    )""",
    re.VERBOSE,
)
_CONSTANTS = {"None": None, "nan": None, "<NA>": None, "NaT": None, "True": True, "False": False}


def parse_json(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise SegueError(f"not valid JSON: {error.msg} ({line}column {error.colno})") from None
    except RecursionError:
        raise SegueError(_TOO_DEEP) from None
    except ValueError:
        raise SegueError("not valid JSON: a number has thousands of digits") from None
    if text.count("[") + text.count("{") > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise SegueError(_TOO_DEEP)
    return value


def parse_cell(text: str) -> Any:
    try:
        return parse_json(text)
    except SegueError:
        return _parse_printed(text.strip())


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while nested := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [v for item in nested for v in (item.values() if isinstance(item, dict) else item)]
    return depth


def _parse_printed(text: str) -> Any:
    """Not `ast.literal_eval`: NumPy prints no commas, so it would run the strings together."""
    opened: list[tuple[str, list[Any]]] = [("", [])]
    at = 0
    while token := _TOKEN.match(text, at):
        at = token.end()
        if token["opening"]:
            opened.append((token["opening"], []))
            if len(opened) > MAX_NESTING + 1:
                raise SegueError(_TOO_DEEP)
        elif token["closing"] and len(opened) > 1:
            value = _collected(*opened.pop())
            opened[-1][1].append(value)
        elif token.lastgroup:
            opened[-1][1].append(_scalar(token[token.lastgroup]))
    if at < len(text) or len(opened) > 1 or len(opened[0][1]) != 1:
        raise SegueError(f"neither JSON nor a list as Python prints it (character {at + 1})")
    return opened[0][1][0]


def _collected(opening: str, items: list[Any]) -> Any:
    if opening == "{":
        return {str(key): value for key, value in zip(items[::2], items[1::2], strict=False)}
    is_wrapper = len(opening) > 1 and len(items) == 1  # array([...]), np.str_('...')
    return items[0] if is_wrapper else items


def _scalar(token: str) -> Any:
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    if token == "...":
        raise SegueError("cut short by NumPy's '...'; save it as a list, with .tolist()")
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            value = ast.literal_eval(token) if token.endswith(("'", '"')) else json.loads(token)
    except (SyntaxError, ValueError):
        raise SegueError(f"neither JSON nor a list as Python prints it ({token[:20]!r})") from None
    return value
