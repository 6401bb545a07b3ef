"""What the default model's networks add to the rules, and what they must leave alone."""

import pytest

import segue
from segue.reading.record import Record
from tests.texts import BEES, BRIDGE, KITTEN, STUDY

OPENING = "The museum has reopened after two years of repairs. "


@pytest.fixture(scope="module")
def model():
    return segue.load("default")


def found(model, text, rule):
    return [text[slice(*f.span)] for f in model.findings(Record(text=text), [rule])]


def test_the_same_point_in_other_words_is_a_repetition(model):
    again = "Visitors do not have to pay anything to get in."
    text = f"{OPENING}Entry to the museum is free for all visitors. {again} The shop opens in May."
    assert found(model, text, "repetition") == [again]


@pytest.mark.parametrize(
    ("later", "is_denial"),
    [
        ("The curator was unhappy with the new lighting in the main gallery.", True),
        ("Some critics say that the curator was unhappy with the new lighting.", False),
        ("The curator was later unhappy with the new lighting in the main gallery.", False),
    ],
)
def test_a_denial_is_no_reported_view_and_no_change_over_time(model, later, is_denial):
    said = "The curator was delighted with the new lighting in the main gallery."
    text = f"{OPENING}{said} Most of the paintings are back on the walls. {later}"
    assert found(model, text, "contradiction") == [later] * is_denial


@pytest.mark.parametrize(("pair", "words"), [("Helen and Maria", ["She"]), ("Helen and Peter", [])])
def test_she_is_unclear_after_two_women(light_model, pair, words):
    text = f"{OPENING}I asked {pair} about the keys. She will bring them on Monday."
    assert found(light_model, text, "unclear-reference") == words


def test_a_foreign_paragraph_is_one_finding(light_model):
    foreign = " ".join(STUDY[:3])
    paragraphs = [BRIDGE[:2], BRIDGE[2:4], [foreign], BRIDGE[4:]]
    assert found(light_model, "\n\n".join(map(" ".join, paragraphs)), "off-topic") == [foreign]


def test_a_fault_of_consistency_costs_as_much_in_a_longer_text(model):
    def scores(sentences):
        text = " ".join(sentences) + " The map is in {}."
        return [model.score(text.format(place)) for place in ("the library", "Appendix B")]

    for sound, faulty in (scores(BRIDGE[:3]), scores([*BRIDGE, *BEES])):
        assert sound.aspects["consistency"] == pytest.approx(0.8, abs=0.03)
        assert faulty.aspects["consistency"] == pytest.approx(0.64, abs=0.03)
        assert faulty.score < sound.score


def test_a_weak_text_gets_instructions_at_its_weakest_places(model):
    loose = [
        "School is important.",
        "They need more time.",
        "Sports are fun.",
        "Homework is hard to do.",
    ]
    explanation = model.explain([*loose, KITTEN[0], "Teachers give many tests."])
    places = [tip.sentence for tip in explanation.tips]
    assert places and not {finding.sentence for finding in explanation.findings} & set(places)
    assert model.explain(STUDY).tips == []
