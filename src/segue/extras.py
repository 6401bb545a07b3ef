"""Libraries that only some installations have."""

from collections.abc import Iterator
from contextlib import contextmanager

from segue.core.errors import SetupError


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Around imports: if one fails, the error names the command that mends it."""
    try:
        yield
    except ImportError as error:
        raise SetupError(
            f"{purpose} needs {error.name or 'another library'}; run: pip install 'segue[{extra}]'"
        ) from error
