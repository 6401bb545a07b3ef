"""Dates as people write them. One that can be read in two ways is never guessed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from dateutil.parser import parse, parserinfo

from segue.annotation.normalise import normalise
from segue.core.errors import SegueError

_MISSING = frozenset({"", "-", "?", "n/a", "na", "nan", "nat", "n.d.", "none", "null", "unknown"})
_LONGEST = 80
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_BARE_NUMBER = re.compile(r"(\d+)(?:\.0)?")
_COMPACT_LENGTHS = (4, 8, 14)  # a year, a day, or a day and its time
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_ZONE_HOURS = {
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "MEZ": 1,
    "MESZ": 2,
}
_GERMAN_MONTHS = (
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
)
_GERMAN_DAYS = "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag"
_ADVICE = "write it as YYYY-MM-DD"


class _Words(parserinfo):
    MONTHS: Any = [  # noqa: RUF012
        (*english, german, german[:3])
        for english, german in zip(parserinfo.MONTHS, _GERMAN_MONTHS.split(), strict=True)
    ]
    WEEKDAYS: Any = [  # noqa: RUF012
        (*english, german)
        for english, german in zip(parserinfo.WEEKDAYS, _GERMAN_DAYS.split(), strict=True)
    ]
    JUMP = [*parserinfo.JUMP, "the", "den", "um", "uhr"]  # noqa: RUF012


_WORDS = _Words()


def read_dates(written: Sequence[str | None]) -> list[datetime | SegueError | None]:
    """Each date in UTC, None if it is missing, or the error that says why it cannot be read.

    One 13/02/2024 in the list shows that its 01/02/2024 is in February too.
    """
    readings = [_readings(text or "") for text in written]
    shown = {
        day_first
        for found in readings
        if isinstance(found, dict) and len(found) == 1
        for day_first in found
    }
    return [
        _settled(text or "", found, shown) if isinstance(found, dict) else found
        for text, found in zip(written, readings, strict=True)
    ]


def _settled(text: str, found: dict[bool, datetime], shown: set[bool]) -> datetime | SegueError:
    if len(found) == 1:
        return next(iter(found.values()))
    if len(shown) == 1:
        return found[next(iter(shown))]
    either = " or ".join(f"{date.day} {date:%B %Y}" for date in found.values())
    return SegueError(f"the date {text!r} is ambiguous: it may be {either}; {_ADVICE}")


def _readings(text: str) -> datetime | dict[bool, datetime] | SegueError | None:
    """A date, or its readings by whether the day comes first, where that makes a difference."""
    plain = normalise(text[: _LONGEST + 1])
    if plain.lower() in _MISSING:
        return None
    if seconds := _UNIX_TIME.fullmatch(plain):
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    unreadable = SegueError(f"the date {text[:_LONGEST]!r} cannot be read; {_ADVICE}")
    if number := _BARE_NUMBER.fullmatch(plain):
        plain = number[1]
    if len(text) > _LONGEST or (number and len(plain) not in _COMPACT_LENGTHS):
        return unreadable
    with suppress(ValueError, OverflowError):
        return _in_utc(datetime.fromisoformat(plain))
    try:
        month_first, day_first = _parsed(plain, False, 2000), _parsed(plain, True, 2000)
        has_year = month_first == _parsed(plain, False, 2004)
    except (ValueError, ArithmeticError):
        return unreadable
    if not has_year:
        return SegueError(f"the date {text!r} has no year; {_ADVICE}")
    if _YEAR_FIRST.match(plain):
        return _in_utc(month_first)
    if month_first != day_first:
        return {True: _in_utc(day_first), False: _in_utc(month_first)}
    numbers = re.search(r"(?<![\d:])(\d\d?)([-/. ])(\d\d?)\2\d\d", plain)
    if numbers and month_first.day > 12 and month_first.day in map(int, numbers.group(1, 3)):
        return {int(numbers[1]) == month_first.day: _in_utc(month_first)}
    return _in_utc(month_first)


def _parsed(text: str, day_first: bool, default_year: int) -> datetime:
    def zone(name: str | None, offset: int | None) -> int:
        return 3600 * _ZONE_HOURS.get(name or "", 0) if offset is None else offset

    return parse(
        text, _WORDS, dayfirst=day_first, default=datetime(default_year, 1, 1), tzinfos=zone
    )


def _in_utc(date: datetime) -> datetime:
    return date if date.tzinfo else date.replace(tzinfo=UTC)
