import pytest

from segue.languages.english.quantities import quantities_in


@pytest.mark.parametrize(
    ("words", "value", "dimension"),
    [
        ("twenty-six pilot schools", 26, "school"),
        ("two hundred and five votes", 205, "vot"),
        ("a dozen eggs", 12, "egg"),
        ("£1.5m", 1_500_000, "£"),
        ("3 million dollars", 3_000_000, "$"),
        ("12 per cent", 12, "%"),
        ("two weeks", 14 * 86_400, "duration"),
        ("34-year", 34 * 365 * 86_400, "duration"),
        ("-80°C", -80, "°"),
        ("7:40", 720 + 7 * 60 + 40, "time"),
        ("19:40", 720 + 7 * 60 + 40, "time"),
        ("12th March", 3 * 31 + 12, "date"),
        ("March 12", 3 * 31 + 12, "date"),
        ("1987", 1987, "year"),
    ],
)
def test_a_quantity_is_read(words, value, dimension):
    text = f"It came to {words}."
    [own] = quantities_in(text)
    assert (text[own.start : own.end], own.value, own.dimension) == (words, value, dimension)


@pytest.mark.parametrize(
    "text", ["Use Python 3 now.", "See step 4.", "It is the 3rd.", "Get 1.2.3."]
)
def test_a_label_is_no_quantity(text):
    assert list(quantities_in(text)) == []
