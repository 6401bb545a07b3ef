import pytest

from segue.annotation.fields import find_fields
from segue.core.document import Token
from segue.languages import GERMAN
from tests.parses import parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der Bauer füttert das Pferd.", "VF VF LK MF MF"),
        ("Gestern hat der Bauer das Pferd gefüttert.", "VF LK MF MF MF MF RK"),
        ("Die Bank löste die Währung ab.", "VF VF LK MF MF RK"),
        ("Er hat mehr Geld gespart als seine Schwester.", "VF LK MF MF RK NF NF NF"),
        ("Weil der Wind bläst, bleibt er im Haus.", "LK MF MF RK LK MF MF MF"),
        ("Sie kennt den Mann, der das Haus gebaut hat.", "VF LK MF MF LK MF MF RK RK"),
        ("Sie kam, um den Hafen zu sehen.", "VF LK LK MF MF RK RK"),
        ("Wer hat das Pferd gefüttert?", "VF LK MF MF RK"),
        ("Kommt der Bauer heute?", "LK MF MF MF"),
        ("Geschichte des Vereins", "FRAG FRAG FRAG"),
    ],
)
def test_the_innermost_field_of_each_word(text, expected):
    tokens = parse(text, language=GERMAN).sentences[0].tokens
    fields = zip(tokens, find_fields(tokens), strict=True)
    assert " ".join(field for token, field in fields if token.pos != "PUNCT") == expected


def test_universal_dependencies_hang_the_finite_verb_below_the_participle():
    tokens = [
        Token("Anna", "Anna", "PROPN", "NE", "nsubj", 3),
        Token("hat", "haben", "AUX", "VAFIN", "aux", 3),
        Token("Brot", "Brot", "NOUN", "NN", "obj", 3),
        Token("gekauft", "kaufen", "VERB", "VVPP", "root", 3),
        Token("für", "für", "ADP", "APPR", "case", 5),
        Token("Paul", "Paul", "PROPN", "NE", "obl", 3),
    ]
    assert find_fields(tokens) == ["VF", "LK", "MF", "RK", "NF", "NF"]
