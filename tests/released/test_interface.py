"""A program written against a release keeps working."""

from importlib.metadata import entry_points
from pathlib import Path

import pytest

import segue
from tests.released.interface import facts


def test_every_released_name_flag_key_and_route_is_still_there():
    lists = list((Path(__file__).parent / "interfaces").glob("*.txt"))
    released = {line for path in lists for line in path.read_text("utf-8").splitlines()}
    assert len(released) > 400
    assert sorted(released - facts()) == []


@pytest.mark.parametrize("group", ["console_scripts", "spacy_factories"])
def test_the_entry_points_load(group):
    assert callable(entry_points(group=group)["segue"].load())


@pytest.mark.parametrize(
    ("language", "names"),
    [("en", "default grid fast summary graph lsa overlap"), ("de", "default grid graph overlap")],
)
def test_every_released_model_loads_by_name(language, names):
    assert {segue.load(n, language=language).language.code for n in names.split()} == {language}
