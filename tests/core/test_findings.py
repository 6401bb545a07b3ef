import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.core.findings import Edit, Fix, combined, compatible


def test_edits_use_the_offsets_of_the_unchanged_source():
    fix = Fix("Move", (Edit(0, 5), Edit(16, 16, " One.")))
    assert fix.apply("One. Two. Three.\r\n") == "Two. Three. One.\r\n"


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlap"):
        Fix("", (Edit(0, 5), Edit(4, 6)))


@given(st.text(), st.data())
def test_undoing_gives_the_source_back(source, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(source)), max_size=8)))
    spans = zip(cuts[::2], cuts[1::2], strict=False)
    fix = Fix("", tuple(Edit(start, end, data.draw(st.text())) for start, end in spans))
    assert fix.undoing(source).apply(fix.apply(source)) == source


def test_a_fix_inside_the_stretch_of_a_move_waits():
    move = Fix("", (Edit(0, 2), Edit(5, 5, " a")))
    inside, beyond = Fix("", (Edit(2, 3, "B"),)), Fix("", (Edit(6, 7, "D"),))
    assert compatible([move, inside, beyond]) == [move, beyond]
    assert combined([beyond, move]).apply("a b c d") == "b c a D"
