import pytest

from segue.annotation.entity_grid import build_grid
from segue.annotation.mentions import ancestry, find_mentions
from segue.core.document import Token
from segue.languages import ENGLISH, GERMAN
from tests.parses import parse


def roles(mentions):
    return " ".join(f"{m.entity}:{m.role.symbol}" for m in mentions if m.entity)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police closed the bridge.", "police:S bridge:O"),
        ("The bridge was closed by police.", "bridge:O police:S"),
        ("The bridge has been closed by police and soldiers.", "bridge:O police:S soldier:S"),
        ("The bridge was built near the river.", "bridge:O river:X"),
        ("The teacher gave the children books.", "teacher:S child:O book:O"),
        ("The dog slept by the stove.", "dog:S stove:X"),
        ("We walked over the bridge that collapsed.", "bridge:S"),
        ("We met her brother, a doctor.", "brother:O doctor:O"),
        ("Run. Stop. Go away.", ""),
    ],
)
def test_english_roles(text, expected):
    assert roles(parse(text).sentences[0].mentions) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die Polizei sperrte die Brücke.", "polizei:S brücke:O"),
        ("Die Brücke wurde von der Polizei gesperrt.", "brücke:O polizei:S"),
        ("Die Brücke ist gestern gesperrt worden.", "brücke:O"),
        ("Der Hund kann von dem Mann gefüttert werden.", "hund:O mann:S"),
        ("Die Stadt wird das Haus kaufen.", "stadt:S haus:O"),
        ("Die Stadt wird den Garten gekauft haben.", "stadt:S garten:O"),
        ("Der Mann ist in die Stadt gefahren.", "mann:S stadt:X"),
        ("Der Lehrer und seine Frau gaben den Kindern Geld.", "lehrer:S frau:S kind:O geld:O"),
        ("Wir wohnen in dem Haus, das der Verein gebaut hat.", "haus:O verein:S"),
    ],
)
def test_german_roles(text, expected):
    assert roles(parse(text, language=GERMAN).sentences[0].mentions) == expected


def test_a_passive_in_universal_dependencies():
    tokens = [
        Token("Bridges", "bridge", "NOUN", "NNS", "nsubj:pass", 2),
        Token("were", "be", "AUX", "VBD", "aux:pass", 2),
        Token("closed", "close", "VERB", "VBN", "root", 2),
        Token("by", "by", "ADP", "IN", "case", 4),
        Token("police", "police", "NOUN", "NNS", "obl:agent", 2),
    ]
    for language in (ENGLISH, GERMAN):
        assert roles(find_mentions(tokens, language)) == "bridge:O police:S"


def test_a_mention_spans_its_phrase_and_a_pronoun_has_no_entity():
    (sentence,) = parse("She watched the rising oil price.").sentences
    found = [(m.entity, m.start, m.end, m.is_modifier) for m in sentence.mentions]
    assert found == [(None, 0, 1, False), ("oil", 4, 5, True), ("price", 2, 6, False)]


@pytest.mark.parametrize(
    "second",
    [
        "The farmers didn't cross the bridge.",
        "the farmers didn't cross the bridge.",
        "THE FARMERS DIDN'T CROSS THE BRIDGE.",
        "the farmers did n't cross the bridge .",
    ],
)
def test_entities_match_in_any_letter_case(second):
    grid = build_grid(parse("The bridge worries a farmer.", second))
    assert (grid.entities, grid.rows()) == (("bridge", "farmer"), [["S", "O"], ["O", "S"]])


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_german_entities_match_in_any_letter_case(case):
    texts = "Die Polizei sperrte die Brücke.", case("Die Brücke wurde von der Polizei geprüft.")
    assert build_grid(parse(*texts, language=GERMAN)).entities == ("polizei", "brücke")


def test_a_tree_with_a_cycle_ends():
    tokens = [Token("a", "a", "NOUN", "", "conj", 1), Token("b", "b", "NOUN", "", "conj", 0)]
    assert list(ancestry(0, tokens)) == [0, 1]
    assert roles(find_mentions(tokens, ENGLISH)) == "a:X b:X"
