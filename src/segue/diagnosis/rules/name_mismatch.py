"""`name-mismatch`: one person or thing under two names."""

from segue.consistency.names import mismatched_names
from segue.diagnosis.rule import Rank, Rule

RULE = Rule(
    id="name-mismatch",
    summary="A person or thing changes its name.",
    check=lambda draft: mismatched_names(draft.statements),
    aspect="consistency",
    rank=Rank.STATED,
)
