import json

import pytest

import segue
from segue.annotation.sentences import split_text
from segue.languages import GERMAN, LANGUAGES
from tests.german_texts import BIENEN, BRUECKE


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(" ".join(BRUECKE), encoding="utf-8")
    return tmp_path / "text.txt"


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lang zahlte am 3. Januar ca. 5 Mio. Euro.", "Das war z. B. für Haus Nr. 7."],
        ["Sie malte Äpfel, Birnen usw.", "Dann ging sie."],
        ["Er kam im Jahr 1990.", "Peter blieb bis ins 21. Jahrhundert."],
        ["„Komm her!“, rief sie.", "»Nein.«", "Er ging."],
    ],
)
def test_sentences(sentences):
    assert [sentence.text for sentence in split_text(" ".join(sentences), GERMAN)] == sentences


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=list(LANGUAGES))
def test_word_lists_are_in_lower_case(language):
    lists = [own for own in vars(language).values() if isinstance(own, frozenset | dict)]
    assert [word for own in lists for word in own if word != word.lower()] == []


@pytest.mark.filterwarnings("error::segue.SegueWarning")
@pytest.mark.parametrize("name", ["default", "grid"])
@pytest.mark.parametrize("sentences", [BRUECKE, BIENEN])
def test_the_bundled_models_prefer_the_written_order(name, sentences):
    model = segue.load(name, language="de")
    written, backwards = model.score(sentences), model.score(sentences[::-1])
    assert written.score > backwards.score + 0.2
    assert "|lang:de|parser:de_core_news_sm-3.8.0|" in written.signature
    assert model.order(sentences[::-1]).sentences[0] == sentences[0]


def test_explain_names_fields_and_finds_a_stray_opening():
    explanation = segue.explain([BRUECKE[5], *BRUECKE[:5]], language="de")
    assert "umweg (fields): MF VF" in {term.name for term in explanation.terms}
    assert explanation.links[0].weak


@pytest.mark.parametrize("verb", ["score", "order", "explain", "grid", "evaluate"])
def test_every_verb_takes_the_language(cli, text, verb):
    result = cli(verb, text, "--language", "de", "--format", "jsonl")
    assert (result.exit_code, result.stderr, len(result.rows)) == (0, "", 1)
    assert ("brücke" if verb == "grid" else "lang:de") in json.dumps(
        result.rows, ensure_ascii=False
    )


def test_a_model_trained_in_german_remembers_it(cli, text, tmp_path):
    assert cli("train", text, "--language", "de", "--output", tmp_path / "model").exit_code == 0
    (row,) = cli("score", text, "--model", tmp_path / "model", "--format", "jsonl").rows
    assert "lang:de" in row["signature"]


def test_an_english_model_names_the_option(cli, text):
    assert "use --language de" in cli("score", text, "-m", "overlap").stderr
