"""`broken-promise`: what is announced does not follow."""

from segue.consistency.promises import broken_promises
from segue.diagnosis.rule import Rank, Rule

RULE = Rule(
    id="broken-promise",
    summary="A count or a sequel is announced, and not kept.",
    check=lambda draft: broken_promises(draft.statements),
    aspect="consistency",
    rank=Rank.STATED,
)
