"""`name-mismatch`: one person or thing under two names."""

from segue.consistency.names import mismatched_names, suspect_names
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.substitution import second_opinion, with_second_opinion

DOUBTS = second_opinion("name-mismatch", suspect_names)

RULE = Rule(
    id=DOUBTS.rule,
    summary="A person or thing changes its name.",
    check=lambda draft: with_second_opinion(draft, DOUBTS, mismatched_names(draft.statements)),
    aspect="consistency",
    rank=Rank.STATED,
)
