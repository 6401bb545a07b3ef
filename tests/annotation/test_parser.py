import pytest
import spacy

from segue.annotation import parser as parser_module
from segue.annotation import word_rules
from segue.annotation.parser import Parser
from segue.annotation.word_rules import WordRules
from segue.core.errors import SetupError
from segue.languages import ENGLISH
from segue.pretrained.loading import pipeline_of
from segue.reading.spacy_doc import plain_tokens
from tests import texts

# Contractions and "there is" meet the rules that span two words.
TRICKY = [
    "There are geese here, but there's no one who saw them.",
    "Let's go, y'all: we're gonna win and you gotta help, ain't that so?",
    "I gave it to you, and you had done it before that.",
    "The saw was better than the saws that Mr. Lee saw in Paris in May.",
    "",
]
SENTENCES = [*TRICKY, *(sentence for text in texts.ALL for sentence in text)]


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(pipeline_of(ENGLISH.pipeline))


@pytest.fixture(scope="module")
def parser():
    return Parser(ENGLISH, None, named_entities=True)


def test_parses_are_those_of_the_untouched_pipeline(nlp, parser, monkeypatch):
    def plainly(text):
        words = nlp.make_doc(text)
        for word in words[1:]:
            word.is_sent_start = False
        return plain_tokens(nlp(words))

    expected = list(map(plainly, SENTENCES))
    assert WordRules.suit(nlp)
    assert parser.parse(SENTENCES) == expected
    assert parser.parse(SENTENCES[::-1]) == expected[::-1]  # now from memory
    monkeypatch.setattr(parser_module, "LASTING_WORDS", 0)
    monkeypatch.setattr(word_rules, "MOST_REMEMBERED", 0)
    assert [parser.parse([sentence])[0] for sentence in SENTENCES] == expected


def test_rules_that_see_more_than_a_word_are_not_remembered():
    nlp = spacy.load(pipeline_of(ENGLISH.pipeline), exclude=["ner"])
    nlp.get_pipe("attribute_ruler").add([[{"IS_SENT_START": True}]], {"LEMMA": "first"})
    assert not WordRules.suit(nlp)


def test_new_words_leave_nothing_behind(parser, monkeypatch):
    monkeypatch.setattr(parser_module, "LASTING_WORDS", 0)
    monkeypatch.setattr(word_rules, "MOST_REMEMBERED", 50)

    def sizes_after(first):
        parser.parse([f"The zorb{n}s were glimmed{n}." for n in range(first, first + 100)])
        nlp = parser._nlp
        return len(list(nlp.vocab)), len(nlp.vocab.strings), len(nlp.get_pipe("lemmatizer").cache)

    words, strings, _ = sizes_after(0)
    for first in range(100, 600, 100):
        sizes = sizes_after(first)
    assert sizes[:2] == (words, strings)
    assert sizes[2] <= 250
    assert len(parser._rules._known) <= 350


def test_a_pipeline_with_no_parser_is_refused_by_name(tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(SetupError, match="gives no dependency parse"):
        Parser(ENGLISH, str(tmp_path / "blank"), named_entities=False)
