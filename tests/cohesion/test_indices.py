"""The expected values are worked out by hand from the definitions."""

from pkgutil import iter_modules

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segue
from segue.cohesion.lexical import _moving_ratio
from segue.cohesion.rows import COUNTS, numeric_columns
from segue.models.storage import read_bundled

DOGS = "The dog chased the cat. The cat climbed a tall tree.\n\nThe dog barked loudly. It slept."
# the dog chase the cat | the cat climb a tall tree || the dog bark loudly | it sleep
GERMAN = (
    "Die Brücke ist seit Montag gesperrt. Sie wird erst im Juni wieder für den Verkehr geöffnet."
)


@pytest.fixture(scope="module")
def dogs():
    return segue.indices(DOGS)


def counts(text):
    row = segue.indices(text)
    return {name: round((row[name] or 0) * row["n_words"]) for name in numeric_columns()}


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "n_words": 17,
        "n_sentences": 4,
        "n_paragraphs": 2,
        "lemma_ttr": 12 / 17,
        "content_ttr": 9 / 11,
        "function_ttr": 3 / 6,
        "noun_ttr": 3 / 5,
        "verb_ttr": 1,
        "argument_ttr": 4 / 6,
        "lexical_density_tokens": 11 / 17,
        "lexical_density_types": 9 / 12,
        "bigram_lemma_ttr": 14 / 16,
        "trigram_lemma_ttr": 1,
        "lemma_mattr": 12 / 17,
        "adjacent_overlap_all_sent": (2 + 1 + 0) / (4 + 6 + 4),
        "adjacent_overlap_all_sent_div_seg": 3 / 3,
        "adjacent_overlap_binary_all_sent": 2 / 3,
        "adjacent_overlap_2_all_sent": (3 + 1) / (4 + 6),
        "adjacent_overlap_2_noun_sent": 2 / 4,
        "adjacent_overlap_2_noun_sent_div_seg": 2 / 2,
        "adjacent_overlap_binary_2_noun_sent": 1 / 2,
        "adjacent_overlap_cw_para": 1 / 6,
        "adjacent_overlap_fw_para": 1 / 2,
        "adjacent_overlap_pronoun_sent": None,
        "adjacent_overlap_binary_pronoun_sent": 0,
        "adjacent_overlap_2_all_para": None,
        "lsa_2_all_para": None,
        "determiners": 5 / 17,
        "all_connective": 0,
        "pronoun_density": 1 / 17,
        "pronoun_noun_ratio": 1 / 5,
        "repeated_content_lemmas": 4 / 17,
        "repeated_content_and_pronoun_lemmas": 4 / 17,
        # dog: S - S -    cat: O S - -    tree: - O - -
        "grid_subject_to_absent": 3 / 9,
        "grid_absent_to_subject": 1 / 9,
        "grid_object_to_subject": 1 / 9,
        "grid_subject_to_object": 0,
        "grid_absent_to_absent": 2 / 9,
        "entity_graph": (2 * 3 / 1 + 3 * 3 / 2) / 4,
    }.items(),
)
def test_each_index_has_its_defined_value(dogs, name, expected):
    assert dogs[name] == pytest.approx(expected)


def test_lsa_compares_a_sentence_with_the_next_and_the_next_two():
    arrays = read_bundled("lsa").arrays
    space = dict(zip(arrays["words"], arrays["vectors"].astype(float), strict=True))
    water, river, money = (space[word] for word in ("water", "river", "money"))

    def cosine(a, b):
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    row = segue.indices(["Water.", "River.", "Money.", "Zzyzx."], language="en")
    assert row["lsa_1_all_sent"] == pytest.approx((cosine(water, river) + cosine(river, money)) / 2)
    two = (cosine(water, river + money) + cosine(river, money)) / 2
    assert row["lsa_2_all_sent"] == pytest.approx(two)


@given(st.lists(st.sampled_from("abcdefghijklmnopqrstuvwxyz"), min_size=50, max_size=160))
def test_the_moving_ratio_is_the_mean_over_all_windows(words):
    windows = [words[start : start + 50] for start in range(len(words) - 49)]
    assert _moving_ratio(words) == pytest.approx(np.mean([len(set(w)) / 50 for w in windows]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She left so that he could sleep.", {"all_connective": 1, "basic_connectives": 0}),
        ("It rained, so we stayed.", {"reason_and_purpose": 1, "basic_connectives": 1}),
        ("The house is so big.", {"all_connective": 0}),
        ("We ate after she left.", {"all_temporal": 1, "lexical_subordinators": 1}),
        ("We ate after the game.", {"all_temporal": 0}),
        ("First, we ate the first cake.", {"order": 1}),
        ("However, he sang and she danced.", {"all_negative": 1, "all_positive": 1}),
        (["That is what he came for.", "Example is the best teacher."], {"all_connective": 0}),
        ("He said that the dog that bit me ran.", {"all_demonstratives": 0, "pronoun_density": 1}),
        ("This is why I like that car.", {"attended_demonstratives": 1, "pronoun_density": 1}),
        ('The "well-known" dog is not very big.', {"lemma_ttr": 8}),
        ("It is also not very big.", {"lexical_density_tokens": 1}),
    ],
)
def test_words_count_by_their_use(text, expected):
    found = counts(text)
    assert {name: found[name] for name in expected} == expected


def test_one_sentence_has_ratios_and_no_overlap():
    row = segue.indices("The dog chased the cat.")
    assert row["lemma_ttr"] == 4 / 5
    between = [n for n in row if n.startswith(("adjacent", "lsa", "grid", "entity"))]
    assert [row[name] for name in between] == [None] * (108 + 4 + 17)


def test_an_empty_text_has_a_reason_and_no_index():
    row = segue.indices("")
    assert row["reason"] == "the text has no words"
    assert {row[name] for name in numeric_columns() if name not in COUNTS} == {None}


def test_another_language_has_a_reason_and_no_index():
    with pytest.warns(segue.SegueWarning, match="not in English"):
        row = segue.indices(GERMAN)
    assert row["reason"] == "the text is not in English"
    assert {row[name] for name in numeric_columns()} == {None}


def test_every_word_of_a_run_on_sentence_counts():
    row = segue.indices("The dog ran" + " and the cat sat" * 100 + ", so we left.")
    assert (row["n_sentences"], row["n_words"], row["conjunctions"]) == (1, 406, 100 / 406)


def test_a_short_line_of_plain_text_counts_and_marked_headings_and_code_do_not(dogs):
    assert segue.indices(f"Two Animals\n\n{DOGS}")["n_words"] == 19
    assert segue.indices(f"# Two Animals\n\n{DOGS}\n\n```\nx = 1\n```\n") == dogs


def test_a_given_sentence_without_words_parts_no_neighbours():
    row = segue.indices(["The dog ran.", "* * *", "The dog slept."])
    assert (row["n_sentences"], row["adjacent_overlap_noun_sent"]) == (2, 1)


def test_wrapped_lines_change_nothing(dogs):
    assert segue.indices(DOGS.replace("climbed a", "climbed\na").replace("\n", "\r\n")) == dogs


def test_the_entity_graph_of_a_long_text_reaches_fifty_sentences():
    n = 600
    edges = sum(9 * (n - gap) / gap for gap in range(1, 51))
    row = segue.indices(["The dog barked at them."] * n)
    assert row["entity_graph"] == pytest.approx(edges / n)


def test_no_submodule_can_hide_a_public_name():
    assert not {module.name for module in iter_modules(segue.__path__)} & set(segue.__all__)
