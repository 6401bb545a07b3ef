"""Lets a command take a dataclass of options, so that shared ones are declared once."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Any


def spread_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it: each field of a dataclass parameter is a parameter."""
    own = signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}

    @wraps(command)
    def with_groups(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{key: given.pop(key) for key in signature(group).parameters})
        command(**given)

    spread = [
        each.replace(kind=Parameter.KEYWORD_ONLY)
        for name, p in own.items()
        for each in (signature(groups[name]).parameters.values() if name in groups else [p])
    ]
    with_groups.__signature__ = signature(command).replace(parameters=spread)  # type: ignore[attr-defined]
    with_groups.__annotations__ = {p.name: p.annotation for p in spread}
    return with_groups
