"""The rules that ask a model, and what `explain` makes of their findings."""

import pytest

import segue
from segue.core.findings import Finding
from segue.diagnosis.diagnosing import _one_for_each_fault
from segue.reading.record import Record
from tests.texts import BEES, BRIDGE, KITTEN, STUDY

SOUND = f"# Rare words\r\n\r\n{' '.join(STUDY[:3])}\r\n\r\n**{STUDY[3]}** {' '.join(STUDY[4:])}\r\n"


def only_finding(model, text):
    [finding] = model.explain(text).findings
    return finding


def test_an_intruder_is_deleted_and_nothing_else(light_model):
    text = SOUND.replace("slow.", f"slow. {KITTEN[1]}")
    finding = only_finding(light_model, text)
    assert (finding.rule, text[slice(*finding.span)]) == ("off-topic", KITTEN[1])
    assert finding.fix.apply(text) == SOUND


def test_a_misplaced_sentence_goes_back(light_model):
    text = " ".join([STUDY[5], *STUDY[:5]])
    explanation = light_model.explain(text)
    [finding] = explanation.findings
    assert (finding.rule, finding.reason) == ("misplaced-sentence", "reads better after sentence 6")
    assert finding.fix.apply(text) == explanation.moves[0].fix.apply(text) == " ".join(STUDY)


def test_no_move_crosses_a_heading(light_model):
    explanation = light_model.explain(
        f"# A\n\n{STUDY[5]} {STUDY[0]}\n\n# B\n\n{' '.join(STUDY[1:5])}"
    )
    orders = [move.apply(6) for move in explanation.moves]
    orders += [explanation.cause.order] if explanation.cause and explanation.cause.order else []
    assert all(sorted(order[:2]) == [0, 1] for order in orders)
    assert all(f.to is None or (f.to < 2) == (f.sentence < 2) for f in explanation.findings)


def test_a_change_of_subject_gets_a_paragraph_break(light_model):
    before, after = " ".join(BEES), " ".join(STUDY)
    text = f"{before} {after}"
    finding = only_finding(light_model, text)
    assert finding.rule == "two-topics"
    assert finding.fix.apply(text) == f"{before}\n\n{after}"
    assert not light_model.explain(f"{before}\n\n# Rare words\n\n{after}").findings


def test_a_dangling_pronoun_is_underlined_alone(light_model):
    text = " ".join(["He closed the bridge on Monday.", *BRIDGE[1:]])
    finding = only_finding(light_model, text)
    assert (finding.rule, finding.span, finding.fix) == ("unclear-reference", (0, 2), None)


def test_the_language_model_gives_the_likely_connective():
    sound = " ".join(STUDY[:3])
    text, model = sound.replace("However", "In addition"), segue.load("default")
    assert not model.findings(Record(text=sound), ["wrong-connective"])
    [finding] = model.findings(Record(text=text), ["wrong-connective"])
    assert finding.fix.apply(text) == sound


def test_a_text_that_only_another_order_mends_is_told_so(light_model):
    text = " ".join(KITTEN[2:] + KITTEN[:2])
    cause = light_model.explain(text).cause
    assert (cause.aspect, cause.order) == ("order", [2, 3, 0, 1])
    assert cause.fix.apply(text) == " ".join(KITTEN)


@pytest.mark.parametrize("name", ["light", "fast"])
def test_only_a_low_score_has_a_cause(name):
    model = segue.load(name)
    assert model.explain([BRIDGE[0]] * 5).cause.aspect == "repetition"
    assert model.explain([BRIDGE[0], BEES[2], STUDY[4], KITTEN[0]]).cause.message
    assert model.explain(STUDY).cause is None


def test_the_symptoms_of_a_misplaced_sentence_are_not_reported():
    def finding(rule, sentence, confidence=0.9, to=None):
        return Finding(sentence=sentence, reason="", rule=rule, confidence=confidence, to=to)

    move, apart = finding("misplaced-sentence", 2, 0.7, to=6), finding("unclear-reference", 9)
    symptoms = [finding("unclear-reference", index) for index in (2, 3, 7)]
    rival = finding("misplaced-sentence", 5, 0.6, to=1)
    assert list(_one_for_each_fault([*symptoms, rival, apart, move])) == [move, apart]


@pytest.mark.parametrize(
    ("before", "moves"), [("", True), ("> ", False), ("We found: \n\n", False)]
)
def test_what_is_quoted_or_led_in_stays_where_it_is(light_model, before, moves):
    record = Record(text=before + " ".join([STUDY[5], *STUDY[:5]]), markup="markdown")
    assert bool(light_model.findings(record, ["misplaced-sentence"])) == moves
