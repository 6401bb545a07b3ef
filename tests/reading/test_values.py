import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.core.errors import SegueError
from segue.reading.values import parse_cell

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text()


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)))
def test_what_python_prints_comes_back(value):
    assert parse_cell(repr([value, None])) == [value, None]


@given(st.lists(st.text(st.characters(exclude_characters="\0")), min_size=1))
def test_what_numpy_prints_comes_back(texts):
    array = np.array(texts, dtype=object)
    assert parse_cell(str(array)) == parse_cell(repr(array)) == texts
    assert parse_cell(repr(np.array(texts))) == parse_cell(str(list(np.array(texts)))) == texts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (str(np.array(["A."] * 2000)), "cut short by NumPy"),
        ("['One.', 'Two.'", "neither JSON nor a list"),
        ("['One.'] and more", "neither JSON nor a list"),
        ("[print]", "neither JSON nor a list"),
        ("(" * 500, "nested over the limit"),
    ],
    ids=range(5),
)
def test_what_is_no_whole_list_is_refused(text, cause):
    with pytest.raises(SegueError, match=cause):
        parse_cell(text)
