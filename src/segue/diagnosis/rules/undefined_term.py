"""`undefined-term`: an abbreviation or coinage that the reader cannot decode."""

from segue.consistency.terms import undefined_terms
from segue.diagnosis.rule import Rank, Rule

RULE = Rule(
    id="undefined-term",
    summary="A term is never explained, explained too late, or explained in two ways.",
    check=lambda draft: undefined_terms(draft.statements),
    aspect="consistency",
    rank=Rank.STATED,
)
