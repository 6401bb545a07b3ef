"""What counts as a repeat, and when it may be deleted unseen."""

import pytest

from segue.diagnosis.diagnosing import diagnose
from tests.drafts import draft_of

STEP = "Restart the service so that it reads the new settings."
OTHER = "The log then shows a line for each worker."


def repeats(text, markup="markdown"):
    return diagnose(draft_of(text, markup), ["repetition"])


@pytest.mark.parametrize(
    ("frame", "one", "other"),
    [
        ("The hall seats {} hundred guests at long wooden tables.", "three", "five"),
        ("The hall seats {} guests at long wooden tables.", "two hundred", "two"),
        ("{} checks the boiler room at the start of each shift.", "Priya", "Jonas"),
        ("The night train {} at the small station by the lake.", "stops", "seldom stops"),
        ("The night train {} at the small station by the lake.", "stops", "hardly stops"),
        ("Each member {} sign the book before the meeting starts.", "may", "must"),
        ("{} people in the village still keep bees in summer.", "A few", "Few"),
        ("Close the {} valve before you open the side panel.", "red", "blue"),
        ("Mix {} in the large steel bowl by hand.", "2 eggs and 3 cups", "3 eggs and 2 cups"),
        ("The freezer is kept at {} degrees through the night.", "18", "-18"),
        ("The freezer is kept at {} degrees through the night.", "18", "−18"),
        ("The dose for a child is {} grams in warm water.", "5", ".5"),
        ("A ticket for the evening show costs {} at the door.", "$20", "€20"),
        ("The share of late trains rose by {} over the year.", "5", "5 %"),
        ("The small transmitter sends with 5 {} on this band.", "mW", "MW"),
        ("The sample holds about {} cells in each drop.", "10²", "102"),
        ("In the old days {} paid for the repair of the roof.", "he", "she"),
        ("The side door {} locked during the evening service.", "is", "was"),
        ("Here {} the disks.", "Ana checks the logs and Jo", "Jo checks the logs and Ana"),
    ],
)
def test_another_number_name_sign_or_qualifier_is_no_repeat(frame, one, other):
    one, other = frame.format(one), frame.format(other)
    assert repeats(f"{one} {other}") == repeats(f"{other} {one}") == []
    assert [finding.fix.safe for finding in repeats(f"{other} {other}")] == [True]


@pytest.mark.parametrize(
    "text",
    [
        f"## Linux\n\n1. Edit the file.\n2. {STEP}\n\n## Windows\n\n1. Open the panel.\n2. {STEP}",
        f"On Linux:\n\n- Edit the file.\n- {STEP}\n\nOn Windows:\n\n- Open the panel.\n- {STEP}",
        f"- Linux\n  - {STEP}\n- Windows\n  - {STEP}",
        f"- On Linux, edit the file. {STEP}\n- On Windows, open the panel. {STEP}",
        f"1. {STEP}\n2. Change the port.\n3. {STEP}",
        f"On Linux:\n\n{STEP}\n\nOn Windows:\n\n{STEP}\n\n{OTHER}",
        f"{STEP}\n\n```\nport = 1\n```\n\n{STEP}",
        f"# Summary\n\n{STEP} {OTHER}\n\n# Conclusion\n\n{STEP}",
        f"{STEP}\n\n{OTHER}\n\n{STEP}",
        f"{OTHER}\n\n{STEP}\n\nIn short, little is needed. {STEP}",
    ],
)
def test_parallel_steps_and_conclusions_are_no_finding(text):
    assert repeats(text) == []


@pytest.mark.parametrize(
    ("text", "is_safe"),
    [
        (f"{STEP} {OTHER} {STEP}", True),
        (f"- {STEP} {OTHER} {STEP}".replace("new ", "new\n  ", 1), True),
        (f"{STEP} {OTHER} **{STEP}**", False),
        (f"{STEP} {OTHER} {STEP[:-1]}!", False),
        (f"{STEP} {OTHER} Again, {STEP.lower()}", False),
        (f"{STEP} So that it reads the new settings, restart the service.", False),
        (f"{STEP}\n\n{OTHER} {STEP}", False),
        (f"- {STEP}\n- {OTHER}\n- {STEP}", False),
        (f"> {STEP} {STEP}", False),
        ("Halve 7. The remainder is 1. Halve 3. The remainder is 1.", False),
    ],
)
def test_only_an_exact_copy_in_its_paragraph_is_safe_to_delete(text, is_safe):
    assert [finding.fix.safe for finding in repeats(text)] == [is_safe]


@pytest.mark.parametrize("markup", ["auto", "markdown", "plain", "rst"])
@pytest.mark.parametrize(
    ("opening", "closing"),
    [("==", "=="), ("<b>", "</b>"), ('<a href="x">', "</a>"), ("(", ")"), ("{", "}"), ("„", "“")],
)
def test_a_span_stays_whole(markup, opening, closing):
    spans = f"{opening}{STEP} {OTHER}{closing} {opening}{STEP} Then wait.{closing}"
    for text in (spans, f"{STEP} {opening}{STEP} Then wait.{closing}"):
        assert not any(finding.fix for finding in repeats(f"# Pump\n\n{text}", markup))
    editor = draft_of(f"{opening}{STEP} Look{closing} at it. Wait. Go on.", markup).editor
    assert editor.paragraph_break("", 1) is editor.move("", 3, 4, 1, joins_next=False) is None


@pytest.mark.parametrize("start", ["# Of", "- Ten", "> Ten", "A) Ten", "| Ten", "1984. Ten"])
def test_no_edit_turns_a_sentence_into_markup(start):
    draft = draft_of(f"{STEP}\n{STEP} {start} workers is the limit.", "markdown")
    assert draft.editor.deletion("", 1, 2) is None
    assert draft.editor.paragraph_break("", 2) is None


def test_a_new_paragraph_is_indented_as_the_old_one():
    text = "One is here.\n      Two is here. Three is here."
    fix = draft_of(text, "markdown").editor.paragraph_break("", 2)
    assert (fix.safe, fix.apply(text)) == (True, text.replace(" Three", "\n\nThree"))
    assert (
        draft_of(".. note:: One is here. Two is here.", "rst").editor.paragraph_break("", 1) is None
    )
