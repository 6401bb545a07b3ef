"""`dead-reference`: a pointer to nothing."""

from segue.consistency.references import dead_references
from segue.diagnosis.rule import Rank, Rule

RULE = Rule(
    id="dead-reference",
    summary="A section, step, table or figure is not there, or is on the other side.",
    check=lambda draft: dead_references(draft.statements),
    aspect="consistency",
    rank=Rank.STATED,
)
