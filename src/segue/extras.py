"""Libraries that only some installations have."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from segue.core.errors import SetupError

EXTRAS = {
    "office": ["openpyxl>=3.1", "pypdfium2>=5", "pyspellchecker>=0.8"],
    "formats": ["pypandoc-binary>=1.17", "pysubs2>=1.8"],
    "parquet": ["pyarrow>=21"],
    "server": ["fastapi>=0.115", "uvicorn>=0.52"],
    "ray": ["pyarrow>=21", "ray[data]>=2.51,<2.62"],
}


class MissingExtra(SetupError):
    pass


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Around imports: if one fails, the error names the command that mends it."""
    try:
        yield
    except ImportError as error:
        packages = shlex.join(EXTRAS[extra])  # not segue[extra]: that name on PyPI is not ours
        missing = f"{error.name or 'another library'}, of the extra `{extra}`"
        raise MissingExtra(f"{purpose} needs {missing}; run: pip install {packages}") from error
