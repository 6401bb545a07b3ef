"""Libraries that only some installations have."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from segue.core.errors import SetupError

EXTRAS = {
    "office": ["openpyxl>=3.1", "pypdfium2>=5", "pyspellchecker>=0.8"],
    "parquet": ["pyarrow>=17"],
    "server": ["fastapi>=0.115", "uvicorn>=0.52"],
    "ray": ["pyarrow>=17", "ray[data]>=2.51"],
}


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Around imports: if one fails, the error names the command that mends it."""
    try:
        yield
    except ImportError as error:
        packages = shlex.join(EXTRAS[extra])  # not segue[extra]: that name on PyPI is not ours
        raise SetupError(
            f"{purpose} needs {error.name or 'another library'}; run: pip install {packages}"
        ) from error
