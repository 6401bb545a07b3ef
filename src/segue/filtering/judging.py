"""Records -> their scores and languages, and the kind of junk that each doubtful one is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from segue.annotation.annotator import segment
from segue.core.document import Refusal
from segue.core.errors import check_choice
from segue.core.results import UNEVEN_FROM, Score
from segue.filtering.junk.checks import bundled_checks
from segue.languages.detection import known_codes
from segue.languages.world import MEASURED
from segue.model import Model
from segue.reading.record import Record
from segue.threads import one_blas_thread

_AFTER_A_STOP = re.compile(r"(?<=\w\w\w[.!?]) ")


@dataclass(frozen=True)
class Judged:
    id: str | int
    score: float | None
    reason: str | None
    language: str | None
    junk: str | None
    warnings: tuple[str, ...]


def language_codes(codes: Iterable[str]) -> tuple[str, ...]:
    """A misspelt code would silently drop a whole language."""
    chosen = tuple(sorted({code.lower() for code in codes}))
    for code in chosen:
        check_choice("a language", code, known_codes())
    return chosen


@one_blas_thread()
def judge_records(model: Model, records: Sequence[Record]) -> list[Judged]:
    results = model.score_records(records)
    return [_judged(model, *pair) for pair in zip(records, results, strict=True)]


def _judged(model: Model, record: Record, result: Score) -> Judged:
    score, reason, language, junk = result.score, result.reason, result.language, None
    if reason == Refusal.NO_LANGUAGE:
        language, junk = None, "noise"
    elif language and (score is None or score < UNEVEN_FROM):
        sentences = segment(replace(record, language=language), model.language).texts
        if len(sentences) == 1 and len(parts := _AFTER_A_STOP.split(sentences[0])) > 2:
            sentences = parts  # with no capital after a stop, as in salad, no sentence ends
        junk = bundled_checks().kind_of(sentences, language, score)
        if reason == Refusal.OTHER_LANGUAGE and len(sentences) < 2 and language in MEASURED:
            reason = "one sentence has no links to judge"  # elsewhere, sentences may have no stops
    return Judged(result.id, score, reason, language, junk, result.warnings)
