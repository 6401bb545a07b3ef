import pytest

import segue
from segue.annotation.annotator import segment
from segue.core.document import Refusal
from segue.languages import ENGLISH, MULTILINGUAL
from segue.reading.record import Record
from tests.german_texts import BRUECKE
from tests.world_texts import BRIDGE, CJK_NOISE, SWAHILI, story

UNFIT = "the text does not look like English, which is this model's language"
pytestmark = pytest.mark.filterwarnings("ignore::segue.SegueWarning")


@pytest.mark.parametrize("code", BRIDGE)
def test_sentences_are_found_in_the_texts_own_language(code):
    text = story(code)
    document = segment(Record(text=text), MULTILINGUAL)
    assert (document.language, document.refusal, document.warnings) == (code, None, ())
    assert [text[s.start : s.end] for s in document.sentences] == BRIDGE[code]


def test_code_has_no_say_in_the_language():
    code = "if the and that with this from or not then"
    text = f"{BRIDGE['fr'][0]} Tapez `{code}` ici.\n\n```\n{code}\n```\n"
    assert segment(Record(text=text, markup="markdown"), MULTILINGUAL).language == "fr"


@pytest.mark.parametrize(
    ("text", "language", "reason"),
    [(story("fr"), "fr", Refusal.OTHER_LANGUAGE), (CJK_NOISE, None, Refusal.NO_LANGUAGE)],
)
def test_what_a_model_cannot_read_has_no_score(grid_model, text, language, reason):
    with pytest.warns(segue.SegueWarning, match=UNFIT):
        result = grid_model.score(text)
    assert (result.score, result.reason, result.language) == (None, reason, language)


def test_nor_has_it_findings_or_links(grid_model):
    explanation = grid_model.explain([*BRIDGE["fr"], BRIDGE["fr"][0]])
    assert (explanation.score, explanation.findings, explanation.moves) == (None, [], [])
    assert {link.score for link in explanation.links} == {None}


def test_nor_is_it_put_in_order(grid_model):
    ordering = grid_model.order(BRIDGE["fr"][::-1])
    assert (ordering.order, ordering.score) == ([0, 1, 2, 3, 4, 5], None)
    assert ordering.reason == Refusal.OTHER_LANGUAGE
    text = f"# Le pont\n\n{story('fr')}\n\n## La suite\n\n{BRIDGE['fr'][4]} {BRIDGE['fr'][2]}\n"
    ordering = grid_model.order(text, markup="markdown")
    assert (ordering.rewritten, ordering.reason) == (text, Refusal.OTHER_LANGUAGE)


def test_its_neighbours_in_a_batch_keep_their_scores(grid_model):
    results = grid_model.score_many([story("fr"), story("en"), story("ru")])
    assert [r.score for r in results] == [None, grid_model.score(story("en")).score, None]


def test_the_warning_says_what_reads_the_text():
    def warning(text, language=ENGLISH):
        return segment(Record(text=text), language).warnings[-1]

    assert warning(" ".join(BRUECKE)) == f"{UNFIT}; for German, use --language de"
    assert warning(story("es")) == f"{UNFIT}; for Spanish, use --model multilingual"
    assert warning(SWAHILI) == UNFIT
    assert "'sw'" in warning(SWAHILI, MULTILINGUAL)
