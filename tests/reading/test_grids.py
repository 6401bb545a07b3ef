import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.annotation.entity_grid import build_grid
from segue.core.errors import SegueError, SegueWarning
from segue.reading.paths import read_records
from tests.saving import records


def rows_of(record):
    return ["".join(row) for row in build_grid(record.document).rows()]


def brown(rows, names="ABCDE"):
    return "".join(
        f"{names[i]} {' '.join(cells)}\n" for i, cells in enumerate(zip(*rows, strict=True))
    )


@given(st.lists(st.text("SOX-", min_size=3, max_size=3), max_size=6))
def test_both_formats_give_the_same_cells(more):
    rows = ["SOX", *more]
    assert rows_of(*records(brown(rows), "a.grid")) == rows
    assert rows_of(*records("\r\n".join(rows).lower(), "a.grid")) == rows


def test_entities_of_one_name_stay_apart():
    (record,) = records("BANK S -\nBANK - O\n", "a.grid")
    assert rows_of(record) == ["S-", "-O"]


def test_a_bad_cohere_grid_costs_only_itself():
    first, bad, last = records("# id=a\nSO\n-X\n\n# id=b\nSO\nX\n\nS\nO\n", "a.grids")
    assert (first.id, last.id, rows_of(last)) == ("a", "a.grids:9", ["S", "O"])
    assert (bad.id, bad.error) == ("b", "a.grids:7: expected 2 cells of S, O, X or -")


@pytest.mark.parametrize(
    ("text", "cause"), [("", "is empty"), ("A S O\nB S\n", "a.grid:2"), ("A S Q\n", "a.grid:1")]
)
def test_a_bad_brown_grid(text, cause):
    with pytest.raises(SegueError, match=cause):
        records(text, "a.grid")


@settings(max_examples=300)
@given(st.text("SOXsx-#id=A \t\n\r\x0cß", max_size=30))
def test_any_text_gives_grids_or_a_clear_error(text):
    try:
        found = records(text, "a.grid")
    except SegueError as error:
        assert str(error).startswith("a.grid")
    else:
        assert all(hasattr(record, "error") or rows_of(record) for record in found)


def test_permutations_are_recovered_from_their_own_files(tmp_path):
    rows = ["SO-", "-SX", "--S"]
    for number, order in {1: [0, 1, 2], 2: [2, 0, 1], 3: [1, 0]}.items():
        (tmp_path / f"x.perm-{number}.grid").write_text(brown([rows[i] for i in order]))
    (tmp_path / "y.perm-2.grid").write_text(brown(rows))
    with pytest.warns(SegueWarning, match="left out 1"):
        record, orphan = read_records([tmp_path], join_grids=True)
    assert record.permutations == ((2, 0, 1),)
    assert "perm-1, is missing" in orphan.error
