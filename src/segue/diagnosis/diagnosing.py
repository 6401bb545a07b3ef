"""Runs the rules, and keeps one finding for each fault."""

import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from segue.core.errors import SegueWarning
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
    chosen = _in_its_language(draft, chosen)
    _warn_if_none_can_run(draft, chosen)
    found = [
        replace(finding, rule=rule.id, severity=_severity(rule, finding))
        for rule in track(all_rules().values(), "checking")
        if rule.id in chosen
        for finding in rule.check(draft)
    ]
    silenced = list(silences(draft))
    heard = (f for f in _one_for_each_fault(found) if not any(s.covers(f) for s in silenced))
    return sorted(heard, key=lambda finding: finding.span)


def _severity(rule: Rule, finding: Finding) -> Severity:
    return "suggestion" if finding.severity == "suggestion" else rule.severity


def _in_its_language(draft: Draft, chosen: Collection[str]) -> list[str]:
    rules, code = (rule for rule in all_rules().values() if rule.id in chosen), draft.language.code
    kept = [rule.id for rule in rules if rule.languages is None or code in rule.languages]
    if chosen and not kept:
        message = f"none of the chosen rules runs in {draft.language.name}"
        warnings.warn(message, SegueWarning, stacklevel=1)
    return kept


def _warn_if_none_can_run(draft: Draft, chosen: Collection[str]) -> None:
    """Or a check in CI would pass whatever the text."""
    lacking = {"light": not draft.pair_evidence, "default": not draft.context}
    needs = {rule.id: rule.needs for rule in all_rules().values() if rule.id in chosen}
    if needs and draft.n > 1 and all(model and lacking[model] for model in needs.values()):
        named = ", ".join(f"{rule} needs the {model} model" for rule, model in needs.items())
        warnings.warn(f"none of the chosen rules could run: {named}", SegueWarning, stacklevel=1)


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
