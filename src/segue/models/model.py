"""The verbs that every model has. A kind of model supplies only `assess` and `fit`."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from segue.annotation.annotator import Annotator, is_parsed, segment
from segue.batch.isolation import in_batches, isolated
from segue.core.document import Document
from segue.core.errors import SegueError, SegueWarning
from segue.core.results import Explanation, Ordering, Score
from segue.languages import get_language
from segue.models.assessment import Assessment
from segue.models.explaining import explain
from segue.models.options import OrderOptions, TrainOptions
from segue.models.storage import Stored, write_model
from segue.reading.record import BadRecord, Record, Text, as_record, source_documents
from segue.threads import one_blas_thread
from segue.version import __version__

Result = TypeVar("Result", Score, Explanation, Ordering)


class Model(ABC):
    """Get one from `segue.load` or `segue.train`.

    The public methods are `score`, `score_many`, `order`, `explain` and `save`.
    """

    needs_parse = True

    def __init__(self, stored: Stored, name: str, pipeline: str | None = None) -> None:
        self.stored, self.name, self.pipeline = stored, name, pipeline
        self.language = get_language(stored.language)
        self.annotator = Annotator(self.language, pipeline)
        self.origin: str | None = None
        """The bundled name or the folder that it was loaded from."""

    def score(self, text: Text) -> Score:
        """Score a text, a list of sentences, or a record: a dict as in JSON Lines."""
        return _warned(self.score_records([as_record(text)])[0])

    def score_many(self, texts: Iterable[Text]) -> Iterator[Score]:
        """Stream scores in the input's order. A bad item gets None, and a reason."""
        if isinstance(texts, str | Mapping):
            raise TypeError("score_many takes many texts; for one, use score")
        return (
            Score(id=r.id, score=None, reason=r.error, n_sentences=0, signature="")
            if isinstance(r, BadRecord)
            else _warned(r)
            for batch in in_batches(map(_record_or_bad, texts))
            for r in isolated(self.score_records, batch)
        )

    def explain(self, text: Text) -> Explanation:
        return _warned(self.explain_records([as_record(text)])[0])

    def order(
        self,
        sentences: Sequence[str],
        documents: Sequence[Any] | None = None,
        *,
        method: str = "auto",
        first: int | None = None,
        last: int | None = None,
        best: int = 1,
        paragraphs: bool = False,
    ) -> Ordering:
        """Put sentences in order. The order that they come in makes no difference.

        `documents` are their sources, each a text or `{"id", "date", "text"}`. `first` and `last`
        fix the items with those indices. `best` asks for that many candidates. With `paragraphs`,
        each item is a paragraph, and stays whole.
        """
        if isinstance(sentences, str) or isinstance(documents, str):
            raise TypeError("expected a list of strings, not one string")
        record = as_record(sentences)
        if documents is not None:
            record = replace(record, documents=source_documents(documents))
        options = OrderOptions(method, first, last, best, paragraphs)
        return _warned(self.order_records([record], options)[0])

    def save(self, folder: str | PathLike[str]) -> None:
        write_model(self.stored, Path(folder))

    @abstractmethod
    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        """Judge annotated documents. Each record holds what came with its document."""

    @abstractmethod
    def fit(self, records: Sequence[Record], options: TrainOptions) -> Stored:
        """A model of this kind, trained on the records."""

    def annotate(self, records: Sequence[Record]) -> list[Document]:
        documents = [segment(record, self.language) for record in records]
        return self.annotator.annotate(documents) if self.needs_parse else documents

    def assess_records(self, records: Sequence[Record]) -> list[Assessment]:
        return self.assess(self.annotate(records), records)

    @one_blas_thread()
    def score_records(self, records: Sequence[Record]) -> list[Score]:
        assessments = self.assess_records(records)
        return [self._score(*pair) for pair in zip(assessments, records, strict=True)]

    @one_blas_thread()
    def explain_records(self, records: Sequence[Record]) -> list[Explanation]:
        pairs = zip(self.assess_records(records), records, strict=True)
        return [
            explain(assessment, self._score(assessment, record)) for assessment, record in pairs
        ]

    @one_blas_thread()
    def order_records(self, records: Sequence[Record], options: OrderOptions) -> list[Ordering]:
        from segue.ordering.arranging import arrange

        return arrange(self, records, options)

    def signature(self, record: Record) -> str:
        if not self.needs_parse:
            parser = "none"
        elif record.document and is_parsed(record.document):
            parser = "given"
        else:
            parser = self.annotator.parser.name
        split = "given" if record.text is None else record.split
        return (
            f"model:{self.name}|hash:{self._fingerprint}|lang:{self.language.code}"
            f"|parser:{parser}|split:{split}|segue:{__version__}"
        )

    @cached_property
    def _fingerprint(self) -> str:
        return self.stored.fingerprint()

    def _score(self, assessment: Assessment, record: Record) -> Score:
        return Score(
            id=record.id,
            score=assessment.scores(assessment.written)[0],
            reason=assessment.reason,
            n_sentences=len(assessment.document),
            signature=self.signature(record),
            warnings=assessment.document.warnings,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as its configuration, and loads afresh in the worker."""
        from segue.models.loading import build, load

        if self.origin is None:
            return build, (self.stored, self.name, self.pipeline)
        return partial(load, pipeline=self.pipeline, language=self.language.code), (self.origin,)

    def __repr__(self) -> str:
        return f"<segue model {self.name!r}>"


def _record_or_bad(text: Text) -> Record | BadRecord:
    try:
        return as_record(text)
    except (TypeError, SegueError) as error:
        return BadRecord(text.get("id", "") if isinstance(text, Mapping) else "", str(error))


def _warned(result: Result) -> Result:
    for message in result.warnings:
        warnings.warn(message, SegueWarning, stacklevel=3)
    return result
