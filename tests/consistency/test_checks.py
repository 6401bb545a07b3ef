"""Each check on a fault, on its mended form, and on what only looks like one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.diagnosis.diagnosing import diagnose
from tests.drafts import draft_of

RULES = ["number-mismatch", "name-mismatch", "undefined-term", "broken-promise", "dead-reference"]
FILL = "\n\nThe work is dull but necessary. Nobody should skip it.\n\n"
STEPS = "1. Stop the pump.\n2. Drain the tank.\n3. Open the lid.\n\n"
TABLE = "\n\n| size | price |\n|---|---|\n| small | low |\n| large | high |\n\n"
LIST = "\n\n- By bus.\n- By train.\n"


def warnings_in(text, markup="markdown"):
    findings = diagnose(draft_of(text, markup), RULES)
    return [f for f in findings if f.severity == "warning"]


# The rule, the text, the words at fault, and the words that mend it.
FAULTS = [
    (
        "number-mismatch",
        f"Logs are kept for 30 days by default.{FILL}Once the 20 days are up, the logs are "
        f"deleted.",
        "20 days",
        "30 days",
    ),
    (
        "number-mismatch",
        f"We planted twelve tomato plants in May.{FILL}All fifteen plants survived.",
        "fifteen plants",
        "twelve plants",
    ),
    (
        "number-mismatch",
        "The freezer held 64 boxes. Of these, 41 were ours and 33 were theirs.",
        "64 boxes",
        "74 boxes",
    ),
    (
        "number-mismatch",
        "Costs:\n\n- Rent: $900\n- Food: $350\n- Travel: $50\n\nThe total is $1,400.",
        "$1,400",
        "$1,300",
    ),
    ("number-mismatch", "Most came back. In all, 30 of 40 patients (85%) recovered.", "85%", "75%"),
    (
        "name-mismatch",
        f"The audit was led by Marta Kowal. Kowal found no fraud.{FILL}Next year Kowalski will "
        f"return.",
        "Kowalski",
        "Kowal",
    ),
    (
        "name-mismatch",
        f"Install ScanFerry on the laptop. ScanFerry watches a folder.{FILL}Then restart "
        f"ScanCourier.",
        "ScanCourier",
        "ScanFerry",
    ),
    ("undefined-term", "Stock is counted weekly. Any shortfall goes to the DFR.", "DFR", "CEO"),
    (
        "undefined-term",
        f"Scan the RAC first.{FILL}Each return authorization code (RAC) works once.",
        "RAC",
        "label",
    ),
    (
        "undefined-term",
        f"We use automatic speech recognition (ASR).{FILL}Then adaptive speech repair (ASR) runs.",
        "adaptive speech repair",
        "automatic speech recognition",
    ),
    ("broken-promise", f"You have three options:{LIST}", "three options", "two options"),
    (
        "broken-promise",
        "It needs four tools: a key, a wrench and a pair of pliers.",
        "four tools",
        "three tools",
    ),
    (
        "broken-promise",
        "There are three reasons. First, it is cheap. Second, it is quick.",
        "three reasons",
        "two reasons",
    ),
    (
        "broken-promise",
        "We see three ways out. One is to sell. The other is to borrow.",
        "three ways",
        "two ways",
    ),
    (
        "broken-promise",
        "The plan is sound. First, it saves money. The board agreed.",
        "First",
        "Above all",
    ),
    ("broken-promise", f"{STEPS}These four steps take an hour.", "four steps", "three steps"),
    ("dead-reference", f"{STEPS}If it leaks, go back to step 5.", "step 5", "step 2"),
    (
        "dead-reference",
        f"Table 1. Prices{TABLE}Prices rose, as Table 3 shows.",
        "Table 3",
        "Table 1",
    ),
    (
        "dead-reference",
        "# Use\n\nSee the Exit codes section below.\n\n# Licence\n\nIt is free.",
        "Exit codes",
        "Licence",
    ),
    (
        "dead-reference",
        f"Prices vary.{TABLE}See the table below.",
        "the table below",
        "the table above",
    ),
    (
        "dead-reference",
        "Buses are crowded. Use the driver I recommended earlier.",
        "I recommended earlier",
        "at the hotel",
    ),
]


@pytest.mark.parametrize(("rule", "text", "wrong", "right"), FAULTS)
def test_a_fault_is_found_and_its_mended_form_passes(rule, text, wrong, right):
    [finding] = warnings_in(text)
    start, end = finding.span
    assert (finding.rule, text[start:end]) == (rule, wrong)
    assert warnings_in(text[:start] + right + text[end:]) == []


@pytest.mark.parametrize(
    "text",
    [
        f"Logs are kept for 30 days.{FILL}Backups, by contrast, are kept for 90 days.",
        "The limit was 100 requests. We raised it from 100 requests to 150 requests.",
        "We sent 200 letters. Of these, 90 were answered and 70 came back unopened.",
        "Anna Berg and her brother Erik Berg run the farm. Erik Berg milks the cows.",
        f"She grew up in Austria.{FILL}She has lived in Australia since the war.",
        "It wrote to the nuclear watchdog, the IAEA. We test on the CUB dataset.",
        "BDFL: BDFL stands for Benevolent Dictator for Life. Small projects are BDFL by default.",
        f"He joins a company of thirteen dwarves.{FILL}The twelve other dwarves of the company "
        f"sing.",
        f"One Earthman stayed behind.{FILL}The city was hidden from the Earthmen.",
        "We ask three questions: who posts it? how does it spread? and how is it received?",
        "The CEO sent a PDF by USB. NOTE: this is VERY unusual.",
        "Pass the `LQIP` flag. See [MTTI](https://example.org/mtti) for the measure.",
        "Each return authorization code (RAC) works once. Scan the RAC first.",
        f"For two people, choose:{LIST}- By car.\n",
        "There are three reasons. First, it is cheap. Second, it is quick. Finally, it is safe.",
        "It needs three tools, including a key: a hex one, or a flat one.",
        "The codes are in Table 2 of the installer's booklet. Section 230 does not apply.",
        "This chapter is short. Appendix C lists the traits, and Listing 10-3 uses them.",
        f"{STEPS}**Exit codes:** zero is success.\n\nSee the Exit codes section above, and step 3.",
    ],
)
def test_what_only_looks_like_a_fault_passes(text):
    assert warnings_in(text) == []


def test_a_finding_shows_both_places_through_markup():
    text = f"Logs are kept for **30 days** by default.{FILL}Once the 20\ndays are up, the logs go."
    [finding] = warnings_in(text)
    assert [text[slice(*own)] for own in (finding.span, finding.related)] == ["20\ndays", "30 days"]


def test_a_table_counts_as_evidence():
    text = (
        "| item | cost |\n|---|---|\n| rent | $900 |\n| food | $350 |\n| total | $1,350 |\n\nPay "
        "it. Soon."
    )
    assert [text[slice(*finding.span)] for finding in warnings_in(text)] == ["$1,350"]


PIECES = [piece for _, text, _, _ in FAULTS for piece in text.split(" ")]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60), st.sampled_from(["markdown", "plain"]))
def test_every_place_lies_in_the_text(pieces, markup):
    draft = draft_of(text := " ".join(pieces), markup)
    for finding in diagnose(draft, RULES):
        assert 0 <= finding.sentence < draft.n
        for start, end in filter(None, (finding.span, finding.related)):
            assert 0 <= start < end <= len(text)
