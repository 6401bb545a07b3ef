"""Scores -> verdicts: the cut, and a second model's word on the records near it."""

import hashlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from segue.batch.rows import RowTask
from segue.core.errors import SetupError
from segue.filtering.corpus import Parts
from segue.filtering.scoring import Scoring
from segue.filtering.verdicts import Scored, Verdict

FAILED = "error"
_STEPS = 100_000
"""A cut that is found from a share is a multiple of one over this."""


class Judge(NamedTuple):
    name: str
    signature: str
    task: RowTask


@dataclass(frozen=True)
class Rule:
    min_score: float
    keep_share: float | None = None
    """Of all records. It takes the place of both least scores."""
    keeps_unscored: bool = False
    band: float = 0
    """A second model decides the records that score within this of the cut."""
    confirm_min_score: float | None = None
    """By default, `min_score`."""


@dataclass(frozen=True)
class Verdicts:
    """They are worked out afresh from the journals each time, so none is held."""

    rule: Rule
    scores: Iterable[Scored]
    cut: float
    second_name: str = ""
    second_scores: Iterable[Scored] = ()
    second_cut: float | None = None

    def __iter__(self) -> Iterator[Verdict]:
        for (file, number, score, why, has_failed), second in _paired(
            self.scores, self.second_scores
        ):
            if has_failed:
                fate = False, FAILED, why or ""
            elif score is None:
                fate = self.rule.keeps_unscored, "no score", why or ""
            elif second is not None and self.second_cut is not None:
                is_kept = second >= self.second_cut
                word = "confirmed" if is_kept else "rejected"
                fate = is_kept, f"near the cut, {word} by {self.second_name}", f"{second:.3f}"
            else:
                fate = (
                    score >= self.cut,
                    "made the cut" if score >= self.cut else "below the cut",
                    "",
                )
            yield Verdict(file, number, score, *fate)


def decide(
    scoring: Scoring, parts: Parts, rule: Rule, first: Judge, second: Judge | None
) -> Verdicts:
    scores, cut = scoring.scores("scores", first.task, parts), rule.min_score
    if all(each.has_failed for each in scores) and (failure := next(iter(scores), None)):
        scores.journal.file.unlink()  # there is nothing to resume
        raise SetupError(
            f"every record failed, so nothing was written; the first: {failure.reason}"
        )
    if rule.keep_share is not None:
        counts, wanted = _no_counts(), 0.0
        for each in scores:
            wanted += rule.keep_share
            if each.score is not None:
                counts[int(each.score * _STEPS)] += 1
            elif rule.keeps_unscored and not each.has_failed:
                wanted -= 1
        cut = _cut_that_keeps(wanted, counts)
    if second is None:
        return Verdicts(rule, scores, cut)

    near = (s for s in scores if s.score is not None and abs(s.score - cut) <= rule.band)
    doubtful = (
        (file, array("q", (each.number for each in group)))
        for file, group in groupby(near, attrgetter("file"))
    )
    asked = hashlib.sha256(repr((second.signature, cut, rule.band)).encode()).hexdigest()[:16]
    second_scores = scoring.scores(f"near-{asked}", second.task, doubtful)
    second_cut = cut if rule.confirm_min_score is None else rule.confirm_min_score
    if rule.keep_share is not None:  # it keeps as many of them as the first model would have
        counts, wanted = _no_counts(), 0
        for each, again in _paired(scores, second_scores):
            if each.score is not None and again is not None:
                counts[int(again * _STEPS)] += 1
                wanted += each.score >= cut
        second_cut = _cut_that_keeps(wanted, counts)
    return Verdicts(rule, scores, cut, second.name, second_scores, second_cut)


def _no_counts() -> list[int]:
    return [0] * (_STEPS + 2)  # the last step lies above any score, and keeps nothing


def _cut_that_keeps(wanted: float, counts: list[int]) -> float:
    """The highest cut that comes nearest. Equal scores share one fate."""
    misses = [abs(kept - wanted) for kept in accumulate(reversed(counts))]
    return (len(counts) - 1 - misses.index(min(misses))) / _STEPS


def _paired(
    all_: Iterable[Scored], some: Iterable[Scored]
) -> Iterator[tuple[Scored, float | None]]:
    seconds = (each for each in some if each.score is not None)
    second = next(seconds, None)
    for each in all_:
        if second and second[:2] == each[:2]:
            yield each, second.score
            second = next(seconds, None)
        else:
            yield each, None
