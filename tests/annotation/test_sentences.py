import re
import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import segue
from segue.annotation.annotator import segment
from segue.annotation.normalise import collapse_space, normalise
from segue.annotation.sentences import given_sentences, split_text
from segue.languages import ENGLISH
from segue.reading.record import Record
from tests.texts import BEES, BRIDGE


def split_lines(text):
    return segment(Record(text=text, split="lines"), ENGLISH).sentences


def split(text):
    return [sentence.text for sentence in split_text(text, ENGLISH)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee paid $3.50 at 5 p.m. on Jan. 3.", "Nobody else paid."],
        ["They moved to the U.S.", "The move took a year."],
        ["The U.S. Geological Survey said so.", "J. R. R. Tolkien did not."],
        ['"Is it safe?" she asked.', '"It is!"', "He went in."],
        ["See https://example.org/a.b?c=d.e for more.", "It lists them all."],
        ["Smith et al. (2019) agree, e.g. in Fig. 2.", "No.", "Others do not."],
        ["It cost 3.5 million.", "4,000 people came."],
        ["He waited... and waited.", "Then he left (at last).", "(Nobody saw.)", "Rain fell."],
        ["Rome grew.[12]", "Then it fell."],
        ["the bridge fell .", "did n't it ?", "it did ."],
        ["THE BRIDGE FELL.", "MR. LEE SAW IT."],
        ["We went home.", "the door was open."],
        ["Run.", "Stop.", "Go away."],
        ["See Fig. S2, Sec. IV and App. B for more.", "We said no.", "B did not."],
        ["See Lee v. Ito, 550 U.S. 544, 127 S. Ct. 1955 (2007).", "Id. at 556.", "Courts agree."],
        ["It rests on Cal. Civ. Code § 1714 and Pub. L. No. 111-148, 124 Stat. 119.", "Both do."],
        [
            "See 45 F. Supp. 2d 1 (D. Mass. 1999) and Fed. R. Evid. 702.",
            "We blame the Fed.",
            "It failed.",
        ],
        ["Cells need DNA.", "p53 guards it.", "scikit-learn is no help.", "Why?", "pandas has it."],
        ["Add conc. sulfuric acid at max. speed.", "It rose 5 m.", "Boats sank."],
        ["Rome grew. [1] [2]", "Then it fell.²,³", "Few wept.12", "Most left."],
        ["We won!🎉", "Nobody expected it. 😀", "Fans sang :) all night."],
        ["Oranges hold vitamin C.", "Sailors knew it.", "So did J. Lind and I.", "Others did not."],
        ['"Where is it?" Aunt Ruth asked.', '"Here!"', "Tom waved."],
        ["It is due in... March, I think.", "We waited...", "Rain fell."],
        ["Sqn. Ldr. Hale met Msgr. Ott at 9 Elm Rd.", "They talked."],
        ["She shot Viva! (1965), and wed Lou (div. 1964) in May.", "It rained."],
        ["Use pathlib.Path or System.IO for it.", "iPhones differ."],
        ["2.1. Results in brief"],
    ],
)
def test_sentences_are_found(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize("width", [35, 50, 72, 100])
@pytest.mark.parametrize(
    "title", ["", "The bridge\n", "The bridge\n\n", "# A bridge.\n", "Bridge\n======\n"]
)
def test_wrapped_lines_are_joined_and_a_title_is_no_sentence(width, title):
    assert split(title + textwrap.fill(" ".join(BRIDGE), width)) == BRIDGE


@pytest.mark.parametrize(
    "markers", [["- "] * 3, ["• "] * 3, ["1. ", "2. ", "3. "], ["a) ", "b) ", "c) "]]
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_list_item_is_a_sentence(markers, gap):
    items = ["Buy some milk", "Walk the dog", "Call the bank"]
    text = gap.join(["Do these today:", *map("".join, zip(markers, items, strict=True)), ""])
    assert split(text + "\nThen rest.") == ["Do these today:", *items, "Then rest."]


def test_a_wrap_before_a_number_starts_no_list():
    assert split("The repairs to the bridge began on May\n12. Work ended in June.") == [
        "The repairs to the bridge began on May 12.",
        "Work ended in June.",
    ]


@pytest.mark.parametrize("between", ["\n\n", "\r\n\r\n", "\n \t\n\n", "\n", "\n\nBees\n\n"])
def test_paragraphs_are_numbered(between):
    found = split_text(" ".join(BRIDGE) + between + " ".join(BEES), ENGLISH)
    assert [sentence.paragraph for sentence in found] == [0] * 6 + [1] * 6


def test_one_sentence_a_line_is_one_paragraph():
    assert {sentence.paragraph for sentence in split_text("\n".join(BRIDGE), ENGLISH)} == {0}


@pytest.mark.parametrize(
    "mess",
    [
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", " \r\n", 5),
        lambda text: "\ufeff" + text,
        lambda text: "\x1b[1;32m" + text.replace("shut.", "shut.\x1b[0m"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
        lambda text: text.replace("'s", " 's").replace(",", " ,"),
    ],
)
def test_messy_typing_normalises_to_the_clean_text(mess):
    clean = ["Zoë's café, on the quay, is shut.", 'She said "never again."', "Dr. Lee agreed."]
    assert [normalise(text) for text in split(mess(" ".join(clean)))] == clean


FRAGMENTS = [
    *BRIDGE[:2],
    "Dr.",
    "1.",
    "-",
    '"',
    ".",
    "?!",
    " ",
    "\n",
    "\r\n",
    "\n\n",
    "\ufeff",
    "é",
    "。",
    "a",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=25).map("".join))
def test_offsets_point_into_the_original(text):
    for found in (split_text(text, ENGLISH), split_lines(text)):
        edges = [edge for sentence in found for edge in (sentence.start, sentence.end)]
        assert edges == sorted(edges)
        assert [collapse_space(text[s.start : s.end]) for s in found] == [s.text for s in found]


def test_lines_and_lists_are_never_split_again():
    texts = ["One. Two.", "A title"]
    assert [sentence.text for sentence in split_lines("One. Two.\r\n\r\n A title ")] == texts
    assert [" ".join(texts)[s.start : s.end] for s in given_sentences(texts)] == texts


def test_no_pattern_repeats_a_group_possessively():
    """With one, Python 3.11.2 finds no sentence's end. Later releases cannot show the fault."""
    sources = Path(segue.__file__).parent.rglob("*.py")
    assert [p.name for p in sources if re.search(r"\)[*+?]\+", p.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "sentences",
    [
        ["We flew to Oslo.", "It was cold!", "Snow lay everywhere."],
        ["Cats sleep all day.", "Dogs would rather walk.", "Fish just swim."],
    ],
)
def test_a_stop_may_lack_its_space(sentences):
    assert split("".join(sentences)) == sentences
