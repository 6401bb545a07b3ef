"""The rules that need only the words, and the comments that silence them."""

import pytest

from segue.core.errors import SegueWarning
from segue.diagnosis.diagnosing import diagnose
from tests.drafts import draft_of
from tests.texts import ALL, BEES, BRIDGE

TEXT = " ".join(BRIDGE)
REPEATING = f"{BEES[0]} {BEES[1]} {BEES[0]}"


def found(text, markup="auto"):
    return [(f.rule, f.sentence) for f in diagnose(draft_of(text, markup))]


@pytest.mark.parametrize("text", ALL)
def test_sound_texts_are_left_alone(text):
    assert found(" ".join(text)) == []


@pytest.mark.parametrize(
    ("addition", "rule"),
    [
        (BRIDGE[2].upper(), "repetition"),
        (f"Again, {BRIDGE[2].lower()}", "repetition"),
        ("Engineers say that repairing the cracks will take at least 9 months.", None),
        ("Engineers say that repairing the cracks won't take six months.", "contradiction"),
        ("The old bridge at Alder Creek was opened on Monday.", "contradiction"),
        ("The old bridge at Alder Creek is no longer closed.", None),
        ("The old bridge at Birch Hollow was not closed.", None),
        ("The county has promised an answer by the", "cut-off"),
        ("The county has promised that it will soon be", "cut-off"),
        ("The county has promised a new bridge", None),
        ("To open the gate, the keeper types `gate --from`", None),
        ("\n\nWith best wishes, Maria Okafor", None),
        ("The county offers a choice of\n\n- a ferry\n- a ford", None),
    ],
)
def test_what_one_more_sentence_brings(addition, rule):
    assert found(f"{TEXT} {addition}") == [(rule, 6)] * bool(rule)


def test_a_repeated_passage_is_one_finding_whose_fix_restores_the_text():
    text = f"{TEXT} {BRIDGE[1]} {BRIDGE[2]}"
    [finding] = diagnose(draft_of(text))
    assert (finding.sentence, finding.length, finding.reason) == (6, 2, "repeats sentences 2 to 3")
    assert text[slice(*finding.related)] == f"{BRIDGE[1]} {BRIDGE[2]}"
    assert finding.fix.apply(text) == TEXT


@pytest.mark.parametrize(
    ("frame", "one", "other"),
    [
        ("Run {} to bring the local copy up to date.", "`app sync --force`", "`app sync --dry`"),
        ("The service keeps all of its working files in {} on disk.", "`/etc/app`", "`/var/app`"),
        ("The loop goes on for as long as {} holds.", "`x < y`", "`x > y`"),
        ("The loop goes on for as long as {} holds.", "x < y", "x > y"),
        (
            "It copies each file from {}.",
            "the server to the old laptop",
            "the old laptop to the server",
        ),
        ("On Sunday {} in the final.", "United beat City", "City beat United"),
    ],
)
def test_other_code_or_swapped_roles_say_something_else(frame, one, other):
    assert found(f"{frame.format(one)} {frame.format(other)}", "markdown") == []
    assert found(f"{frame.format(one)} {frame.format(one)}", "markdown") == [("repetition", 1)]


@pytest.mark.parametrize(
    ("ending", "has_fix"),
    [
        ("[setup guide](linux.md).", True),
        ("*setup* guide.", True),
        ("[setup guide](windows.md).", False),
        ("setup guide ![plan](plan.png).", False),
        ("setup <!-- check this --> guide.", False),
        ("setup guide.[^1]", False),
    ],
)
def test_a_repetition_stays_if_its_markup_holds_something_new(ending, has_fix):
    start = "Before you install the server, read the"
    [finding] = diagnose(draft_of(f"{start} [setup guide](linux.md). {start} {ending}", "markdown"))
    assert (finding.rule, bool(finding.fix)) == ("repetition", has_fix)


def test_a_choice_of_rules_that_cannot_run_is_named():
    with pytest.warns(SegueWarning, match="garbled needs the default model"):
        assert diagnose(draft_of(TEXT), ["garbled"]) == []


def test_parallel_items_and_standing_phrases_are_no_repetition():
    items = "- Returns the number of rows in the table.\n- Returns the number of keys in the table."
    assert found(f"# A\n\nThis is thread safe.\n\n{items}\n\n# B\n\nThis is thread safe.") == []


@pytest.mark.parametrize(
    ("markup", "text", "left"),
    [
        ("markdown", f"<!-- segue: ignore -->\n{REPEATING}\n\n{BEES[1]}", [3]),
        ("markdown", f"{REPEATING} <!-- segue: ignore repetition -->\n\n{BEES[1]}", [3]),
        ("markdown", f"<!-- segue: ignore off-topic, cut-off -->\n\n{REPEATING}", [2]),
        ("markdown", f"<!-- segue off -->\n\n{REPEATING}\n\n<!-- segue on -->\n\n{BEES[1]}", [3]),
        ("markdown", f"<!-- segue: off repetition -->\r\n\r\n{REPEATING}\r\n\r\n{BEES[1]}", []),
        ("markdown", f"```\n<!-- segue: off -->\n```\n\n{REPEATING}", [2]),
        ("html", f"<!-- segue: ignore --><p>{REPEATING}</p>\n<p>{BEES[1]}</p>", [3]),
        ("mdx", f"{{/* segue: off */}}\n\n{REPEATING}", []),
        ("plain", f"<!-- segue: ignore -->\n\n{REPEATING}", []),
    ],
)
def test_comments_silence_rules(markup, text, left):
    assert [sentence for _, sentence in found(text, markup)] == left


def test_a_misspelt_rule_in_a_comment_is_named():
    with pytest.warns(SegueWarning, match="did you mean 'repetition'"):
        assert found(f"<!-- segue: off repitition -->\n\n{REPEATING}") == [("repetition", 2)]
