"""`number-mismatch`: two values for one thing, or parts that miss their total."""

from segue.consistency.numbers import mismatched_numbers, suspect_numbers
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.substitution import second_opinion, with_second_opinion

DOUBTS = second_opinion("number-mismatch", suspect_numbers)

RULE = Rule(
    id=DOUBTS.rule,
    summary="A number disagrees with an earlier one, or with its parts.",
    check=lambda draft: with_second_opinion(draft, DOUBTS, mismatched_numbers(draft.statements)),
    aspect="consistency",
    rank=Rank.STATED,
)
