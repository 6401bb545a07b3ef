"""A whole run, and a dry run on a sample."""

from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from segue.batch.journal import Settings, work_folder
from segue.batch.resuming import file_digest
from segue.batch.rows import Row
from segue.core.errors import SetupError
from segue.filtering.corpus import Corpus, Parts
from segue.filtering.deciding import Judge, Rule, Verdicts, decide
from segue.filtering.folders import Folders
from segue.filtering.scoring import Engine, Scoring
from segue.filtering.summary import Summary, Tally, nearest_texts
from segue.progress import track

_TEXTS_SHOWN = 4


@dataclass(frozen=True)
class Sieve:
    corpus: Corpus
    rule: Rule
    first: Judge
    second: Judge | None
    engine: Engine
    watch: Callable[[Row], None]

    def run(self, folders: Folders, options: Settings, resume: bool) -> Summary:
        """Scores into a journal, and only then copies. So a kill can lose or double no record."""
        before, files = self._file_states(), track(self.corpus.files, "checking the files")
        digests = {f"the checksum of {file}": file_digest(Path(file))[:16] for file in files}
        scored_by = {"the model": self.first.signature, **options, **digests}
        scored_by["the order of the files"] = f"{crc32(ascii(self.corpus.files).encode()):08x}"
        settings = scored_by | asdict(self.rule) | {"signatures": self._signatures}
        if resume and (earlier := folders.finished(settings)):
            return earlier
        with work_folder(folders.kept, scored_by, resume) as journals:
            corpus = self.corpus.verified()
            verdicts, tally = self._verdicts(corpus, journals, corpus.whole()), Tally()
            self._check_unchanged(before)
            with folders.written(corpus, tally.counted(verdicts)) as note:
                self._check_unchanged(before)
                summary = tally.summary(verdicts, self._signatures)
                note |= {"summary": summary, "settings": settings}
        return summary

    def dry_run(self, size: int, seed: int) -> Summary:
        with TemporaryDirectory() as journals:
            sample, tally = self.corpus.sample(size, seed), Tally()
            verdicts = self._verdicts(self.corpus, Path(journals), sample)
            deque(tally.counted(verdicts), maxlen=0)
            return tally.summary(verdicts, self._signatures) | {
                "kept_texts": nearest_texts(self.corpus, verdicts, True, _TEXTS_SHOWN),
                "dropped_texts": nearest_texts(self.corpus, verdicts, False, _TEXTS_SHOWN),
            }

    def _verdicts(self, corpus: Corpus, journals: Path, parts: Parts) -> Verdicts:
        scoring = Scoring(corpus, self.engine, journals, self.watch)
        return decide(scoring, parts, self.rule, self.first, self.second)

    @property
    def _signatures(self) -> list[str]:
        return [judge.signature for judge in (self.first, self.second) if judge]

    def _file_states(self) -> list[tuple[int, int]]:
        return [(s.st_size, s.st_mtime_ns) for s in map(Path.stat, map(Path, self.corpus.files))]

    def _check_unchanged(self, before: list[tuple[int, int]]) -> None:
        for file, then, now in zip(self.corpus.files, before, self._file_states(), strict=True):
            if then != now:
                raise SetupError(f"{file} changed while it was being filtered; nothing was written")
