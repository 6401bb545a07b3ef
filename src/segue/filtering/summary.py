"""Counts by reason and by language, a histogram, and the texts nearest to the cut."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from segue.filtering.corpus import Corpus
from segue.filtering.deciding import NO_SCORE, Verdicts
from segue.filtering.verdicts import Verdict
from segue.reading.record import Record

Summary = dict[str, Any]
BINS = 20
_MOST_REASONS = 20


class Tally:
    def __init__(self) -> None:
        self._reasons: Counter[tuple[bool, str]] = Counter()
        self._languages: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        self._bins = [0] * BINS

    def counted(self, verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
        for verdict in verdicts:
            key = verdict.is_kept, verdict.reason
            if verdict.score is not None:
                self._bins[min(int(verdict.score * BINS), BINS - 1)] += 1
            elif verdict.reason == NO_SCORE:
                exact = verdict.is_kept, f"{verdict.reason}: {verdict.detail}"
                key = exact if exact in self._reasons or len(self._reasons) < _MOST_REASONS else key
            self._reasons[key] += 1
            self._languages[verdict.language or "none"][not verdict.is_kept] += 1
            yield verdict

    def summary(self, verdicts: Verdicts, signatures: list[str]) -> Summary:
        def side(is_kept: bool) -> dict[str, int]:
            return {why: n for (kept, why), n in self._reasons.most_common() if kept == is_kept}

        return {
            "kept": side(True),
            "dropped": side(False),
            "languages": {
                code: {"kept": kept, "dropped": dropped}
                for code, (kept, dropped) in sorted(
                    self._languages.items(), key=lambda p: -sum(p[1])
                )
            },
            "cut": verdicts.cut,
            "confirm_cut": verdicts.second_cut,
            "histogram": self._bins,
            "signatures": signatures,
        }


def nearest_texts(corpus: Corpus, verdicts: Verdicts, is_kept: bool, count: int) -> list[Summary]:
    """Of one side of the cut, highest score first."""
    side = (v for v in verdicts if v.is_kept == is_kept and v.score is not None)
    nearest = heapq.nsmallest(count, side, key=lambda v: abs((v.score or 0) - verdicts.cut))
    shown = [
        {
            "place": f"{corpus.files[file]}:{verdict.number}",
            "score": verdict.score,
            "text": record.text or " ".join(record.sentences or ()),
        }
        for file in {verdict.file for verdict in nearest}
        for own in [sorted(verdict for verdict in nearest if verdict.file == file)]
        for verdict, record in zip(own, corpus.records(file, [v.number for v in own]), strict=True)
        if isinstance(record, Record)
    ]
    return sorted(shown, key=lambda text: -text["score"])
