"""Each rule finds the bold words of its example in docs/reference/rules.md."""

import re
from pathlib import Path

import pytest

import segue
from segue.diagnosis.rules import all_rules
from segue.reading.record import as_record

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "rules.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("rule", sorted(all_rules()))
def test_a_rule_finds_its_example(rule):
    quoted = re.search(rf"### {rule}\n\n((?:>.*\n)+)", PAGE)[1]
    before, bold, after = re.sub(r"(?m)^> ?", "", quoted).split("**")
    needs = re.search(rf"(?m)^\| \[`{rule}`.*\| (.+) \|$", PAGE)[1]
    model = segue.load("default" if "`default`" in needs else "light")
    findings = model.findings(
        as_record(before + bold + after, prompt="Why does bread rise?"), [rule]
    )
    assert (len(before), len(before + bold)) in [finding.span for finding in findings]
