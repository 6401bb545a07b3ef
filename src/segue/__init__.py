"""Segue tells how well a text hangs together, shows where it does not, and orders sentences.

The names below are the whole public interface. They load on first use, so importing is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from segue.core.errors import SegueError, SegueWarning
from segue.version import __version__

if TYPE_CHECKING:
    from segue.api import Model, explain, indices, load, order, score, train

__all__ = [
    "Model",
    "SegueError",
    "SegueWarning",
    "__version__",
    "explain",
    "indices",
    "load",
    "order",
    "score",
    "train",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("segue.api"), name)
    raise AttributeError(f"module 'segue' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
