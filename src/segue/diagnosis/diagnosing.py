"""Runs the rules, and keeps one finding for each fault."""

import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from segue.core.errors import SegueError, SegueWarning, SetupError
from segue.core.findings import Finding, Severity
from segue.diagnosis.draft import Draft
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.rules import all_rules, named_rules
from segue.diagnosis.silencing import silences
from segue.progress import track


def diagnose(draft: Draft, rules: Collection[str] | None = None) -> list[Finding]:
    """The findings of the rules with these ids, or of the default ones, in the text's order."""
    if not draft.n or draft.document.refusal:
        return []
    chosen = named_rules(["default"]) if rules is None else rules
    if obstacle := why_none_can_run(draft, chosen):
        warnings.warn(str(obstacle), SegueWarning, stacklevel=1)
    found = [
        replace(finding, rule=rule.id, severity=_severity(rule, finding))
        for rule in track(_in_its_language(draft, chosen), "checking")
        for finding in rule.check(draft)
    ]
    silenced = list(silences(draft))
    heard = (f for f in _one_for_each_fault(found) if not any(s.covers(f) for s in silenced))
    return sorted(heard, key=lambda finding: finding.span)


def why_none_can_run(draft: Draft, chosen: Collection[str]) -> SegueError | None:
    """The text's language, or a model that lacks the evidence. None if some rule can run."""
    rules = _in_its_language(draft, chosen)
    if chosen and draft.n and not rules:
        return SegueError(f"none of the chosen rules runs in {draft.language.name}")
    lacking = {"light": not draft.pair_evidence, "default": not draft.context}
    if rules and draft.n > 1 and all(rule.needs and lacking[rule.needs] for rule in rules):
        needs = ", ".join(f"{rule.id} needs the {rule.needs} model" for rule in rules)
        return SetupError(f"none of the chosen rules could run: {needs}")
    return None


def _severity(rule: Rule, finding: Finding) -> Severity:
    return "suggestion" if finding.severity == "suggestion" else rule.severity


def _in_its_language(draft: Draft, chosen: Collection[str]) -> list[Rule]:
    rules, code = (rule for rule in all_rules().values() if rule.id in chosen), draft.language.code
    return [rule for rule in rules if rule.languages is None or code in rule.languages]


def _one_for_each_fault(findings: Iterable[Finding]) -> Iterator[Finding]:
    """A sentence that should go or move also breaks the link after it, and the link where it is
    missing. Findings there are its symptoms, and so are other moves over the same ground."""
    rules = all_rules()
    faulted: set[int] = set()
    disturbed: set[int] = set()
    crossed: set[int] = set()

    def priority(finding: Finding) -> tuple[bool, int, float]:
        return finding.severity == "suggestion", rules[finding.rule].rank, -finding.confidence

    for finding in sorted(findings, key=priority):
        start, stop, to = finding.sentence, finding.sentence + finding.length, finding.to
        rank, own = rules[finding.rule].rank, range(start, stop)
        ground = range(0) if to is None else range(min(start, to), max(start, to) + finding.length)
        is_symptom = rank != Rank.PLAIN and not disturbed.isdisjoint(own)
        if rank == Rank.STATED:
            yield finding
            faulted.update(own)
        elif faulted.isdisjoint(own) and crossed.isdisjoint(ground) and not is_symptom:
            yield finding
            faulted.update(own)
            crossed.update(ground)
            if rank < Rank.LINK:
                disturbed.update(
                    [stop] if to is None else [stop, to if to < start else ground.stop]
                )
