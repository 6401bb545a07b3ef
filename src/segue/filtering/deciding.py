"""Scores -> verdicts: the cut, and a second model's word on the records near it."""

import hashlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from segue.batch.rows import RowTask
from segue.core.document import Refusal
from segue.core.errors import SetupError
from segue.filtering.corpus import Parts
from segue.filtering.judging import Judged
from segue.filtering.scoring import Scoring
from segue.filtering.verdicts import Scored, Verdict

FAILED, NO_SCORE, UNWANTED = "error", "no score", "language not asked for"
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
    drops_only_junk: bool = False
    """Whether a record below the cut stays if the checks find no junk in it."""
    languages: tuple[str, ...] = ()
    """The only ones to keep, if any are named."""

    def goes_by_score(self, record: Scored | Judged) -> bool:
        return record.score is not None and not self._is_unwanted(record)

    def fate(self, record: Scored | Judged, cut: float) -> tuple[bool, str]:
        """Whether it is kept, and why."""
        if self._is_unwanted(record):
            return False, UNWANTED
        if record.score is not None and record.score >= cut:
            return True, "made the cut"
        if record.junk:
            return False, record.junk
        if record.score is not None:
            is_spared = self.drops_only_junk and record.junk is not None
            return is_spared, "below the cut, but no junk" if is_spared else "below the cut"
        if record.reason == Refusal.OTHER_LANGUAGE:
            return True, "prose in another language"
        return self.keeps_unscored, NO_SCORE

    def _is_unwanted(self, record: Scored | Judged) -> bool:
        return bool(self.languages) and record.language not in (*self.languages, None)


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
        for each, second in _paired(self.scores, self.second_scores):
            if each.has_failed:
                is_kept, reason, detail = False, FAILED, each.reason
            elif second is not None and self.second_cut is not None:
                is_kept, detail = second >= self.second_cut, f"{second:.3f}"
                word = "confirmed" if is_kept else "rejected"
                reason = f"near the cut, {word} by {self.second_name}"
            else:
                is_kept, reason = self.rule.fate(each, self.cut)
                detail = each.reason if reason == NO_SCORE else None
            yield Verdict(*each[:3], is_kept, reason, detail or "", each.language)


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
            if each.score is not None and rule.goes_by_score(each):
                counts[int(each.score * _STEPS)] += 1
            elif not each.has_failed:
                wanted -= rule.fate(each, cut)[0]
        cut = _cut_that_keeps(wanted, counts)
    if second is None:
        return Verdicts(rule, scores, cut)

    near = (s for s in scores if rule.goes_by_score(s) and abs((s.score or 0) - cut) <= rule.band)
    doubtful = (
        (file, array("q", (each.number for each in group)))
        for file, group in groupby(near, attrgetter("file"))
    )
    question = second.signature, cut, rule.band, rule.languages
    asked = hashlib.sha256(repr(question).encode()).hexdigest()[:16]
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
