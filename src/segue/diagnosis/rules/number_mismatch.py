"""`number-mismatch`: two values for one thing, or parts that miss their total."""

from segue.consistency.numbers import mismatched_numbers
from segue.diagnosis.rule import Rank, Rule

RULE = Rule(
    id="number-mismatch",
    summary="A number disagrees with an earlier one, or with its parts.",
    check=lambda draft: mismatched_numbers(draft.statements),
    aspect="consistency",
    rank=Rank.STATED,
)
