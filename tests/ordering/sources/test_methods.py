import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import segue
from segue.core.errors import SegueError, SegueWarning
from segue.core.limits import MAX_DOCUMENT_CHARACTERS, MAX_SOURCE_SENTENCES
from tests.storm import REPORTS, SUMMARY, dated
from tests.texts import BEES, BRIDGE, KITTEN, STUDY

PUBLISHED = ["historical", "majority", "probabilistic", "chronological"]
every_method = pytest.mark.parametrize("method", ["auto", *PUBLISHED])
quietly = pytest.mark.filterwarnings("ignore::segue.core.errors.SegueWarning")
order = segue.load("overlap").order


@pytest.mark.parametrize("name", ["light", "grid", "overlap"])
def test_auto_tells_the_story_in_order_with_any_model(name):
    model = segue.load(name)
    result = model.order(sorted(SUMMARY), REPORTS)
    assert (result.method, result.sentences) == ("auto", SUMMARY)
    assert result.score == pytest.approx(model.score(SUMMARY).score)


@pytest.mark.parametrize("method", ["auto", "chronological"])
def test_german_sentences_and_dates(method):
    summary = [
        "Ein Sturm hat den Hafen der Stadt verwüstet.",
        "Die Soldaten brachten das Trinkwasser.",
        "Die Regierung verspricht einen neuen Deich.",
    ]
    documents = [
        {"date": "2. Mai 2024", "text": "Einen neuen Deich hat die Regierung versprochen."},
        {"date": "4. März 2024", "text": "Ein schwerer Sturm verwüstete den Hafen der Stadt."},
        {"date": "16.03.2024", "text": "Nach dem Sturm bringen Soldaten nun Trinkwasser."},
    ]
    assert (
        segue.order(sorted(summary), documents, method=method, language="de").sentences == summary
    )


@quietly
@every_method
@pytest.mark.parametrize("text", [BRIDGE, KITTEN, BEES, STUDY])
def test_extracts_from_one_source_keep_its_order(method, text):
    assert order(sorted(text), [" ".join(text)], method=method).sentences == text


@quietly
@every_method
@settings(max_examples=8)
@given(st.permutations([*SUMMARY, SUMMARY[1], "Xylophones.", "Zebras?"]), st.permutations(REPORTS))
def test_the_order_of_the_input_makes_no_difference(method, sentences, documents):
    result = order(sentences, documents, method=method)
    expected = order(sorted(sentences), REPORTS, method=method)
    assert (result.sentences, result.support) == (expected.sentences, expected.support)
    assert [sentences[index] for index in result.order] == result.sentences
    assert sorted(result.order) == list(range(8))


@quietly
@every_method
@pytest.mark.parametrize("sentences", [[], [""], SUMMARY[:1], ["Xylophones.", "...", ""], SUMMARY])
@pytest.mark.parametrize("documents", [[""], ["The. Of."], ["Storm."], REPORTS[:1], REPORTS])
def test_the_smallest_inputs_get_an_order(method, sentences, documents):
    result = order(sentences, documents, method=method)
    assert sorted(result.order) == list(range(len(sentences)))


@every_method
def test_repeated_and_empty_sources_change_nothing(method):
    reprint = {"id": "a", "date": "2025-01-01", "text": REPORTS[0]["text"].replace("\n", "  ")}
    padded = [reprint, {"text": " ", "date": "soon"}, *REPORTS, *REPORTS]
    assert order(SUMMARY, padded, method=method) == order(SUMMARY, REPORTS, method=method)


@every_method
def test_support_cites_the_source_sentence(method):
    result = order(SUMMARY, REPORTS, method=method)
    best = result.support[result.order.index(2)][0]
    assert (best.document, best.date, best.sentence) == ("courier", "2024-03-06", 1)
    assert best.text == "Soldiers arrived on Wednesday with generators and drinking water."
    assert 0 < best.weight <= 1


@every_method
def test_pinned_ends(method):
    result = order(SUMMARY, REPORTS, method=method, first=3, last=0)
    assert (result.order[0], result.order[-1], sorted(result.order)) == (3, 0, [0, 1, 2, 3, 4])
    with pytest.raises(SegueError, match="both first and last"):
        order(SUMMARY, REPORTS, method=method, first=1, last=1)


@quietly
@every_method
def test_paragraphs_stay_whole(method):
    paragraphs = [" ".join(BRIDGE[start : start + 2]) for start in (4, 0, 2)]
    assert order(paragraphs, [" ".join(BRIDGE)], method=method, paragraphs=True).order == [1, 2, 0]


def test_several_orders_come_from_auto_and_one_from_a_greedy_method():
    candidates = order(SUMMARY, REPORTS, best=3).candidates
    assert len({tuple(candidate.order) for candidate in candidates}) == 3
    with pytest.warns(SegueWarning, match="gives one order"):
        assert len(order(SUMMARY, REPORTS, method="majority", best=3).candidates) == 1


@pytest.mark.parametrize("method", PUBLISHED)
def test_a_published_method_needs_documents_and_no_parser(method):
    model = segue.load("grid", pipeline="no_such_pipeline")
    assert model.order(SUMMARY, REPORTS, method=method).score is None
    with pytest.raises(SegueError, match=f"the {method} method needs source documents"):
        model.order(SUMMARY, method=method)


def test_auto_without_sources_is_the_model_which_ignores_them():
    alone = order(SUMMARY, method="model")
    assert order(SUMMARY) == alone == order(SUMMARY, REPORTS, method="model")
    with pytest.warns(SegueWarning, match="hold no sentences"):
        assert order(SUMMARY, [""]).order == alone.order


@quietly
@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (("2024-03-04", "March 6, 2024", "19/03/2024"), [0, 1, 2, 3, 4]),
        (("2026", "2025", "2024"), [3, 4, 2, 0, 1]),
        ((None, "2024", "2025"), [2, 3, 4, 0, 1]),
        # By position, and then by the sentences' own words.
        (("2024", "2024", "2024"), [0, 3, 4, 1, 2]),
        ((None, None, None), [0, 3, 4, 1, 2]),
    ],
)
def test_chronological_order(dates, expected):
    assert order(SUMMARY, dated(*dates), method="chronological").order == expected


def test_chronological_order_says_what_it_could_not_go_by():
    with pytest.warns(SegueWarning) as caught:
        result = order(["Alpacas.", *SUMMARY], dated("2024", "2025", None), method="chronological")
    assert (result.order[-1], result.support[-1]) == (0, [])
    assert "1 of 3 documents have no date" in str(caught[0].message)
    assert "no source sentence supports the place of 1 item" in str(caught[1].message)


def test_an_ambiguous_date_stops_chronological_order_and_is_left_out_by_auto():
    documents, cause = dated("2024-03-04", "03/06/2024", "2024-03-19"), "courier: .* is ambiguous"
    with pytest.raises(SegueError, match=cause):
        order(SUMMARY, documents, method="chronological")
    with pytest.warns(SegueWarning, match=cause):
        result = order(SUMMARY, documents)
    assert result.order == order(SUMMARY, dated("2024-03-04", None, "2024-03-19")).order


@pytest.mark.parametrize(
    "text",
    ["Go home. " * (MAX_SOURCE_SENTENCES + 1), " " * (MAX_DOCUMENT_CHARACTERS + 1)],
    ids=["sentences", "characters"],
)
def test_sources_past_a_limit_are_refused(text):
    with pytest.raises(SegueError, match="over the limit"):
        order(SUMMARY, [text])
