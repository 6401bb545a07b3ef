from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.core.errors import SegueError
from segue.ordering.sources.dates import read_dates


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-04", "2024/03/04", "2024.3.4", "20240304", "20240304.0", " 2024-03-04 "),
        *("March 4, 2024", "Mar. 4th 2024", "4 March 2024", "04-Mar-24", "2024 Mar 4"),
        *("Monday, the 4th of March, 2024", "4. März 2024", "Montag, den 4. März 2024"),
        *("1709510400", "1709510400000", "2024-03-04T01:00:00+01:00", "2024-03-04 00:00:00"),
        *("Sun, 03 Mar 2024 19:00:00 EST", "March 3, 2024 at 4 p.m. PST"),
    ],
)
def test_spellings_of_one_moment(written):
    assert read_dates([written]) == [utc(2024, 3, 4)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("1998", utc(1998, 1, 1)),
        ("1998-10", utc(1998, 10, 1)),
        ("10/1998", utc(1998, 10, 1)),
        ("October 1998", utc(1998, 10, 1)),
        ("16/10/1998", utc(1998, 10, 16)),
        ("10/16/98", utc(1998, 10, 16)),
        ("05.05.2024", utc(2024, 5, 5)),
        ("29 Feb 2024", utc(2024, 2, 29)),
    ],
)
def test_partial_dates_and_numbers_with_one_reading(written, expected):
    assert read_dates([written]) == [expected]


def test_missing_dates():
    assert read_dates([None, "", " ", "N/A", "unknown", "nan"]) == [None] * 6


@pytest.mark.parametrize(
    ("others", "expected"),
    [(["25/12/2023"], utc(2024, 2, 1)), (["12/25/2023", "2024-01-01"], utc(2024, 1, 2))],
)
def test_another_date_shows_which_number_is_the_day(others, expected):
    assert read_dates(["01/02/2024", *others])[0] == expected


@pytest.mark.parametrize(
    "others", [[], ["25/12/2023", "12/25/2023"], ["25 December 2023"], ["2023-12-25"]]
)
def test_an_ambiguous_date_names_both_readings(others):
    error = read_dates(["01/02/2024", *others])[0]
    assert "'01/02/2024' is ambiguous: it may be 1 February 2024 or 2 January 2024" in str(error)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("March 4", "has no year"),
        ("Monday", "has no year"),
        ("yesterday", "cannot be read"),
        ("2024-13-04", "cannot be read"),
        ("2024-13-45", "cannot be read"),
        ("30 February 2024", "cannot be read"),
        ("45355", "cannot be read"),
        ("2024-03-04" + " " * 100 + "x", "cannot be read"),
    ],
)
def test_a_faulty_date_names_the_cause(written, cause):
    assert cause in str(read_dates([written])[0])


@given(
    st.dates(date(1900, 1, 1), date(2099, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
)
def test_a_date_is_never_misread(day, layout):
    (read,) = read_dates([day.strftime(layout)])
    assert "ambiguous" in str(read) if isinstance(read, SegueError) else read.date() == day


@given(st.text("0123456789-/.:+ TZMarchpm", max_size=30))
def test_any_text_gives_a_usable_date_or_a_cause(written):
    (read,) = read_dates([written])
    assert read is None or isinstance(read, SegueError) or read.timestamp() < 1e12
