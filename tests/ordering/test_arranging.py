import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import segue
from segue.core.errors import SegueError, SetupError
from segue.core.limits import MAX_SENTENCES_TO_ORDER
from tests.texts import BEES, BRIDGE, KITTEN, STUDY


@pytest.fixture(scope="module", params=["grid", "light"])
def model(request):
    return segue.load(request.param)


@pytest.mark.parametrize("text", [[*KITTEN, KITTEN[0]], [*BRIDGE, *KITTEN, *STUDY[:5]]])
@settings(max_examples=3)
@given(st.data())
def test_the_order_of_the_input_makes_no_difference(model, text, data):
    sentences = data.draw(st.permutations(text))
    result = model.order(sentences)
    assert result.sentences == model.order(text).sentences
    assert [sentences[index] for index in result.order] == result.sentences
    assert sorted(result.order) == list(range(len(text)))


def test_the_score_is_that_of_the_text_in_the_new_order(model):
    result = model.order(BRIDGE)
    assert result.score == pytest.approx(model.score(result.sentences).score, abs=1e-6)


def test_the_best_orders_under_a_grid_are_those_that_score_highest(grid_model):
    scores = [grid_model.score(list(order)).score for order in itertools.permutations(KITTEN)]
    result = grid_model.order(KITTEN, best=5)
    assert [c.score for c in result.candidates] == pytest.approx(sorted(scores, reverse=True)[:5])
    assert result.candidates[0].order == result.order


def test_there_are_no_more_candidates_than_orders(model):
    assert sorted(c.order for c in model.order(BEES[:2], best=9).candidates) == [[0, 1], [1, 0]]
    assert model.order(BEES[:2]).candidates == []


@pytest.mark.parametrize("text", [BRIDGE, [*BRIDGE, *BEES, *KITTEN]])
def test_pinned_ends_are_indices_into_the_input(model, text):
    candidates = model.order(text, first=4, last=0, best=3).candidates
    assert [(c.order[0], c.order[-1]) for c in candidates] == [(4, 0)] * 3


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"first": 4}, SegueError, "first must be an index from 0 to 3, not 4"),
        ({"last": -1}, SegueError, "last must be an index from 0 to 3, not -1"),
        ({"first": 1, "last": 1}, SegueError, "both first and last"),
        ({"best": 0}, SetupError, "number of best orders"),
        ({"method": "magic"}, SetupError, "method must be one of"),
    ],
)
def test_bad_options_name_the_cause(grid_model, options, error, cause):
    with pytest.raises(error, match=cause):
        grid_model.order(KITTEN, **options)


def test_paragraphs_move_whole(model):
    paragraphs = [" ".join(BRIDGE[start : start + 2]) for start in (4, 0, 2)]
    result = model.order(paragraphs, paragraphs=True, first=2)
    assert result.order[0] == 2
    assert result.sentences == [paragraphs[index] for index in result.order]
    assert result.score == pytest.approx(model.score(" ".join(result.sentences)).score, abs=1e-6)


def test_a_text_file_is_ordered_by_its_paragraphs_or_its_sentences(cli, tmp_path):
    paragraphs = [" ".join(BEES[3:]), " ".join(BEES[:3])]
    (tmp_path / "bees.txt").write_text("\n\n".join(paragraphs))
    arguments = ("order", tmp_path / "bees.txt", "-m", "grid", "-f", "jsonl")
    assert sorted(cli(*arguments, "--paragraphs").rows[0]["sentences"]) == sorted(paragraphs)
    assert sorted(cli(*arguments).rows[0]["sentences"]) == sorted(BEES)


@pytest.mark.parametrize("sentences", [[], KITTEN[:1]])
def test_too_few_sentences_have_an_order_and_no_score(model, sentences):
    result = model.order(sentences)
    assert (result.sentences, result.score) == (sentences, None)


def test_too_many_sentences_are_refused(grid_model):
    with pytest.raises(SegueError, match="over the limit"):
        grid_model.order(["One more."] * (MAX_SENTENCES_TO_ORDER + 1))
