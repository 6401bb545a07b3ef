import numpy as np
import pytest

from segue.annotation.discourse.parser import SENSES, DiscourseParser, Relations, bundled_arrays
from segue.core.order_tables import all_pairs
from tests.parses import parse
from tests.texts import KITTEN, STUDY

PARSER = DiscourseParser(bundled_arrays())


def explicit(text):
    tokens = parse(text).sentences[0].tokens

    def words(span):
        return span and " ".join(tokens[i].text for i in sorted(span) if tokens[i].pos != "PUNCT")

    return [
        (words(r.connective), SENSES[r.sense], words(r.arg1), words(r.arg2))
        for r in PARSER.explicit(tokens)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We stayed because it rained.", ("because", "Contingency", "We stayed", "it rained")),
        ("When she called, he left.", ("When", "Temporal", "he left", "she called")),
        ("It rained, but we went out.", ("but", "Comparison", "It rained", "we went out")),
        ("She sang and he played.", ("and", "Expansion", "She sang", "he played")),
        ("However, the plan failed.", ("However", "Comparison", None, "the plan failed")),
        ("For example, bees dance.", ("For example", "Expansion", None, "bees dance")),
    ],
)
def test_a_connective_with_its_sense_and_arguments(text, expected):
    assert explicit(text) == [expected]


@pytest.mark.parametrize("text", ["She bought salt and pepper.", "He works as a cook.", "Why?"])
def test_the_same_words_are_no_connectives_elsewhere(text):
    assert explicit(text) == []


def test_a_connective_ties_its_sentence_to_any_that_comes_before():
    relations = Relations(parse(*STUDY), PARSER)
    pairs = np.array([[0, 2], [1, 2], [5, 2]])  # sentence 2 opens with "However"
    assert [SENSES[sense] for sense in relations.between(pairs)] == ["Comparison"] * 3


def test_events_follow_in_time_and_facts_expand():
    life = "In 1990 he moved to Paris.", "In 1994 he married and returned to Rome."
    facts = "The town has many parks.", "It has a large museum."
    relations = Relations(parse(*life, *facts), PARSER)
    assert [SENSES[relations.implicit(*pair)] for pair in [(0, 1), (2, 3)]] == [
        "Temporal",
        "Expansion",
    ]


def test_the_written_order_does_not_reach_the_relations():
    document, order = parse(*KITTEN, *STUDY), np.array([7, 2, 9, 0, 4, 1, 8, 3, 6, 5])
    written = Relations(document, PARSER).between(order[all_pairs(10)])
    shuffled = Relations(document.reordered(order), PARSER).between(all_pairs(10))
    assert written.tolist() == shuffled.tolist()
    assert len(set(written)) > 1
