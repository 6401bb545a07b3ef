from itertools import permutations

import numpy as np
import pytest

import segue
from segue.core.document import Refusal
from segue.core.results import UNEVEN_FROM
from segue.reading.record import Record
from segue.signals.group import Arrangement
from tests.world_texts import BRIDGE, story

STRANGERS = {
    "fr": "Faites fondre le beurre avec le sucre, puis ajoutez trois œufs battus.",
    "ru": "Растопите масло с сахаром, затем добавьте три взбитых яйца.",
    "zh": "先把黄油和糖一起加热融化，再加入三个打散的鸡蛋。",
}


@pytest.fixture(scope="module")
def model():
    return segue.load("multilingual")


@pytest.mark.parametrize("code", BRIDGE)
def test_a_story_is_not_disjointed_and_beats_most_of_its_shuffles(model, code):
    [assessment] = model.assess_records([Record(text=story(code))])
    rng = np.random.default_rng(0)
    written, *shuffled = assessment.scores(np.array([range(6), *map(rng.permutation, [6] * 40)]))
    assert written >= UNEVEN_FROM
    assert np.mean(np.array(shuffled) < written) > 0.6


@pytest.mark.parametrize("code", ["ru", "ar", "hi"])
def test_random_letters_of_another_alphabet_are_in_no_language(model, code):
    rng, letters = np.random.default_rng(0), sorted(set(filter(str.isalpha, story(code).lower())))
    noise = [" ".join(map("".join, rng.choice(letters, (6, 5)))) + "." for _ in range(4)]
    with pytest.warns(segue.SegueWarning, match="any language"):
        result = model.score(noise)
    assert (result.score, result.reason, result.language) == (None, Refusal.NO_LANGUAGE, None)
    assert model.score(story(code).upper()).score > 0


def test_it_needs_no_parser(model):
    assert "|parser:none|" in model.score(story("fr")).signature


@pytest.mark.parametrize("code", ["es", "zh"])
def test_it_finds_the_opening(model, code):
    assert model.order(BRIDGE[code][::-1]).sentences[0] == BRIDGE[code][0]


@pytest.mark.parametrize("code", STRANGERS)
def test_a_sentence_from_another_text_is_found_at_its_offsets(model, code):
    text = " ".join([*BRIDGE[code][:3], STRANGERS[code], *BRIDGE[code][3:]])
    [finding] = model.explain(text).findings
    assert (finding.rule, text[slice(*finding.span)]) == ("off-topic", STRANGERS[code])
    assert model.explain(story(code)).findings == []


@pytest.mark.parametrize("code", ["fr", "ar", "hi", "zh"])
def test_a_repeated_sentence_is_found(model, code):
    findings = model.explain([*BRIDGE[code][:4], BRIDGE[code][1]]).findings
    assert [(f.rule, f.sentence) for f in findings] == [("repetition", 4)]


def test_a_sentence_that_lacks_a_negation_is_no_repeat(model):
    text = ["El puente viejo no estará cerrado mañana.", "El puente viejo estará cerrado mañana."]
    assert model.findings(Record(sentences=tuple(text)), ["repetition"]) == []


def test_rules_for_english_say_that_they_did_not_run(model):
    with pytest.raises(segue.SegueError, match="none of the chosen rules runs in French"):
        model.findings(Record(text=story("fr")[:-20]), ["cut-off"])


def test_the_heads_of_order_give_the_average_order_nothing(model):
    [assessment] = model.assess_records([Record(sentences=tuple(BRIDGE["fr"][:4]))])
    every = Arrangement(assessment.evidence, np.array(list(permutations(range(4)))))
    for name in ("first", "follows", "last"):
        totals = every.values(["pairs"])[name].sum(axis=1)
        assert totals.mean() == pytest.approx(0, abs=1e-9)
        assert totals.std() > 0.01
