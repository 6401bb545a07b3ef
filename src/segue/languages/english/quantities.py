"""Amounts, counts, times and dates in an English sentence, in digits or in words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from segue.languages.english.stems import STOP_WORDS, stem


class Quantity(NamedTuple):
    start: int
    end: int
    value: float
    dimension: str
    """What it can be compared with: a unit such as "£" or "km", "duration", "date", or the stem of
    the noun that is counted. Empty for a bare number."""
    unit: str = ""
    """As written, where the dimension has several: "week" for a duration. "noun" for a count."""


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: at for at, word in enumerate(_SMALL.split())} | {
    word: 10 * at for at, word in enumerate(_TENS.split(), 2)
}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"k": 1e3, "m": 1e6, "bn": 1e9}
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS = {"ms": 1e-3, "millisecond": 1e-3, "second": 1, "sec": 1, "minute": 60, "min": 60}
_SECONDS |= {"hour": 3600, "hr": 3600, "day": 86_400, "night": 86_400, "week": 604_800}
_SECONDS |= {"fortnight": 1_209_600, "month": 2_628_000, "year": 31_536_000, "decade": 315_360_000}
_UNIT_SPELLINGS = (
    "% percent pc, ° degree °c °f, $ dollar usd, £ pound gbp, € euro eur, km kilometre "
    "kilometer, m metre meter, cm centimetre centimeter, mm millimetre millimeter, mile, ft foot "
    "feet, inch inche, kg kilo kilogram, g gram, mg, lb, oz, tonne ton, l litre liter, ml, kb "
    "kib, mb mib megabyte, gb gib gigabyte, tb tib terabyte, byte, bit, kw, kwh, mw, hz, mph, "
    "acre, hectare, cup, teaspoon tsp, tablespoon tbsp"
)
_UNITS = {
    spelling: spellings.split()[0]
    for spellings in _UNIT_SPELLINGS.split(", ")
    for spelling in spellings.split()
}
_PLURALS = {"people", "children", "men", "women", "staff", "mice", "crew", "fish", "sheep"}
_LABELS = "port|room|extension|floor|platform|gate|line|age|aged|age of|default of"


def _either(listing: str) -> str:
    return "|".join(sorted(listing.split(), key=len, reverse=True))


_UNDER_100 = rf"(?:(?:{_either(_TENS)})(?:[- ](?:{_either(_SMALL)}))?|{_either(_SMALL)})"
_QUANTITY = re.compile(
    rf"""(?<![\w.,:/#@-])(?:
      (?P<hour>[012]?\d)(?: (?:[:.](?P<minute>[0-5]\d))?\ ?[ap]\.?m\b\.? | :(?P<sharp>[0-5]\d)\b )
    | (?P<noon>noon|midday|midnight)\b
    | (?P<day>[123]?\d)(?:st|nd|rd|th)?\ (?:of\ )?(?P<month>{_either(_MONTHS)})\b
    | (?P<month_first>{_either(_MONTHS)})(?:\ (?P<day_last>[123]?\d)(?:st|nd|rd|th)?)?\b
    | (?P<weekday>{_either(_DAYS)})s?\b
    | (?P<sign>[$£€¥₹]\ ?|-)?
      (?: (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?)(?![.,:/]\d)
        | (?P<words>(?i:{_UNDER_100}|a(?=\ (?:dozen|hundred|thousand|million|fortnight))))\b )
      (?P<scale>(?:[ -](?:dozen|hundred|thousand|million|billion)\b)+
         (?:\ and\ {_UNDER_100}\b)? | k\b | bn\b | (?(sign)m\b|(?!)))?
    )""",
    re.VERBOSE,
)
_MEASURE = re.compile(r"[ -]?(%|per ?cent\b|° ?[CF]?|[A-Za-z]+\b)")
_NOUNS = re.compile(r"(?:[ -][A-Za-z']+){1,4}")
_LABEL = re.compile(rf"(?i)\b({_LABELS}) $")
_NAMED = re.compile(r"(?:\b(?i:step|table|figure|section|chapter|page)s?|(?<=. )[A-Z][\w.]*) $")


def quantities_in(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        is_number = found["digits"] or found["words"]
        if quantity := _measured(found, text) if is_number else _moment(found):
            yield quantity


def _moment(found: re.Match[str]) -> Quantity | None:
    if found["hour"] or found["noon"]:
        minutes = 60 * int(found["hour"] or 0) + int(found["minute"] or found["sharp"] or 0)
        return Quantity(*found.span(), minutes % 720 + 720, "time")
    if found["weekday"]:
        return Quantity(*found.span(), _DAYS.split().index(found["weekday"]) + 1, "weekday")
    month = _MONTHS.split().index(found["month"] or found["month_first"]) + 1
    if day := found["day"] or found["day_last"]:
        return Quantity(*found.span(), 31 * month + int(day), "date")
    return Quantity(*found.span(), month, "month") if found.start() else None  # "May I"


def _measured(found: re.Match[str], text: str) -> Quantity | None:
    start, end = found.span()
    value, sign = _value(found), (found["sign"] or "").strip()
    if sign not in ("", "-"):
        return Quantity(start, end, value, sign)
    value *= -1 if sign else 1
    if measure := _MEASURE.match(text, end):
        unit = measure[1].lower().replace(" ", "")
        unit = unit if unit in _SECONDS else unit.removesuffix("s")
        if unit in _SECONDS:
            if text.startswith(("-old", " old"), measure.end()):
                return Quantity(start, measure.end(), value, "age")
            return Quantity(start, measure.end(), value * _SECONDS[unit], "duration", unit)
        if unit in _UNITS:
            return Quantity(start, measure.end(), value, _UNITS[unit])
        if text[end].isalpha():  # "3rd", "1990s"
            return None
    before = text[max(start - 24, 0) : start]
    if re.fullmatch(r"(?:1[5-9]|20)\d\d", found[0]):
        return Quantity(start, end, value, "year")
    if label := _LABEL.search(before):
        return Quantity(start, end, value, stem(label[1].lower().split()[0]))
    if value == 1 or (found["digits"] and _NAMED.search(before)):
        return None
    return _counted(Quantity(start, end, value, ""), text)


def _counted(number: Quantity, text: str) -> Quantity:
    """With the plural that it counts, or the noun of "a 12-person team"."""
    nouns = _NOUNS.match(text, number.end)
    for word in re.finditer(r"[A-Za-z']+", nouns[0] if nouns else ""):
        noun = word[0].lower()
        if noun in STOP_WORDS and noun not in ("other", "more", "further"):
            break
        if is_plural(noun) or text[number.end] == "-":
            return number._replace(end=number.end + word.end(), dimension=stem(noun), unit="noun")
    return number


def is_plural(noun: str) -> bool:
    return noun in _PLURALS or (
        noun.endswith("s") and not noun.endswith(("ss", "us", "is", "'s", "news"))
    )


def _value(found: re.Match[str]) -> float:
    total, value = 0.0, float((found["digits"] or "0").replace(",", ""))
    for word in re.findall(r"[a-z]+", f"{found['words'] or ''} {found['scale'] or ''}".lower()):
        if word not in _SCALES:
            value += NUMBER_WORDS.get(word, word == "a")
        elif _SCALES[word] < 1000:
            value *= _SCALES[word]
        else:
            total, value = total + value * _SCALES[word], 0
    return total + value


def _cue(listing: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{listing.replace(', ', '|')})\b")


# What stands just before a quantity.
KNOWN = re.compile(
    r"(?i)(?:\b(?:the|all|these|those|our|your|my|its|his|her|their|that|this)|'s) $"
)
RECALLED = re.compile(r"(?i)\b(?:the|our|your|my|its|his|her|their|that|this)(?: [\w-]+){1,3} of $")
ROUGH = re.compile(
    r"(?i)(?:\b(?:about|around|roughly|nearly|almost|over|under|than|least|most|approximately|"
    r"some|up to)|~) $"
)
PART = re.compile(
    r"(?i)\b(?:first|last|next|other|remaining|another|further|extra|additional|only|top|past|"
    r"final|previous|each|every|same) $"
)
RANGE = re.compile(r"(?i)(?:\b(?:to|between|from|or|and|by)|[–—-]) ?$")
# What stands anywhere in its sentence.
CHANGE = _cue(
    "now, previously, originally, initially, formerly, used to, instead, later, then, since, "
    "rais(?:e|ed|ing), ris(?:e|en|ing), rose, f[ae]ll, fallen, dropped, gr[eo]wn?, cut, "
    "increas\\w+, reduc\\w+, extend\\w*, lowered, chang\\w+, moved?, new, old, last year, again"
)
OTHER_CASE = _cue(
    "but, however, whereas, while, contrast, compared, than, another, other, also, separate, "
    "second, except, for example, say"
)
CONDITION = _cue("if, unless, would, could, might, suppose")
STANDING = _cue(
    "default, limit, threshold, target, deadline, budget, total, maximum, minimum, timeout, fee, "
    "price, rate, period, window, retention, cap, sample"
)
TOTAL = _cue("total\\w*, altogether, in all, all told, combined, sum, comes? to, adds? up to")
BREAKDOWN = re.compile(
    r"(?i):|^That (?:is|covers|includes)\b|\b(?:of (?:these|those|them|whom|which)|made up of|"
    r"compris\w+|consist\w+ of|split|"
    r"divided|the (?:other|remaining))\b"
)
