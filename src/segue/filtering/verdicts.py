"""What is known of one record, and what becomes of it."""

from typing import NamedTuple

SCORE_KEY, REASON_KEY = "segue_score", "segue_reason"
"""Added to each dropped record."""
REST_OF_FILE = 0
"""The number that stands for all that follows the damage in a file."""


class Scored(NamedTuple):
    file: int
    """Its file's index in the corpus."""
    number: int
    """Its line or row, counted from 1."""
    score: float | None
    reason: str | None
    """Why there is no score."""
    has_failed: bool
    language: str | None = None
    junk: str | None = None
    """Its kind. Empty if the checks found none, and None if they did not judge it."""


class Verdict(NamedTuple):
    file: int
    number: int
    score: float | None
    """The first model's."""
    is_kept: bool
    reason: str
    """One of a few, by which records are counted."""
    detail: str = ""
    language: str | None = None

    @property
    def added_fields(self) -> dict[str, float | str | None]:
        reason = f"{self.reason}: {self.detail}" if self.detail else self.reason
        return {SCORE_KEY: self.score, REASON_KEY: reason}
