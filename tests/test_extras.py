import tomllib
from pathlib import Path

import pytest

from segue.core.errors import SetupError
from segue.extras import EXTRAS, needing


def test_the_message_names_the_packages_that_the_extra_holds():
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
    declared = project["project"]["optional-dependencies"]
    assert {extra: declared[extra] for extra in EXTRAS} == EXTRAS
    with pytest.raises(SetupError) as raised, needing("parquet", "reading"):
        raise ImportError(name="pyarrow")
    assert (
        str(raised.value) == "reading needs pyarrow, of the extra `parquet`; "
        f"run: pip install '{declared['parquet'][0]}'"
    )
