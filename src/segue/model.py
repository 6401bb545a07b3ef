"""`Model`, the one public facade: the verbs, over any scorer."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from segue.batch.isolation import in_batches, isolated
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.errors import SegueError, SegueWarning, check_choice
from segue.core.findings import Finding
from segue.core.results import Explanation, Ordering, Score
from segue.diagnosis.diagnosing import diagnose, why_none_can_run
from segue.diagnosis.draft import Draft
from segue.diagnosis.explaining import explain
from segue.models.choosing import Chooser
from segue.models.registry import build_scorer, load_scorer
from segue.models.scorer import Scored, Scorer
from segue.models.storage import ModelState, write_model
from segue.ordering.options import OrderOptions
from segue.ordering.structure import order_records
from segue.reading.record import (
    MARKUPS,
    Asked,
    BadRecord,
    Markup,
    Record,
    Text,
    as_record,
    source_documents,
)
from segue.threads import one_blas_thread

Result = TypeVar("Result", Score, Explanation, Ordering)


class Model:
    """Get one from `segue.load` or `segue.train`.

    The public methods are `score`, `score_many`, `order`, `explain` and `save`.
    """

    def __init__(self, scorer: Scorer, language: str | None = None) -> None:
        self.scorer, self.chooser = scorer, Chooser(scorer, language)
        self.name, self.language, self.state = scorer.name, scorer.language, scorer.state

    def score(self, text: Text, *, prompt: Asked = None, markup: Markup = "auto") -> Score:
        """Score a text, a list of sentences, or a record: a dict as in JSON Lines.

        `prompt` is what the text answers: a string, or a list of messages.
        `markup` is plain, markdown, mdx, html, rst or latex; auto tells Markdown from plain text.
        """
        return _warned(self.score_records([as_record(text, markup, prompt)])[0])

    def score_many(self, texts: Iterable[Text], *, markup: Markup = "auto") -> Iterator[Score]:
        """Stream scores in the input's order. A bad item gets None, and a reason."""
        if isinstance(texts, str | Mapping):
            raise TypeError("score_many takes many texts; for one, use score")
        check_choice("markup", markup, MARKUPS)
        return (
            Score(id=r.id, score=None, reason=r.error, n_sentences=0, signature="")
            if isinstance(r, BadRecord)
            else _warned(r)
            for batch in in_batches(_record_or_bad(text, markup) for text in texts)
            for r in isolated(self.score_records, batch)
        )

    def explain(self, text: Text, *, prompt: Asked = None, markup: Markup = "auto") -> Explanation:
        return _warned(self.explain_records([as_record(text, markup, prompt)])[0])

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
        effort: float = 1,
        markup: Markup | None = None,
    ) -> Ordering:
        """Put sentences in order. The order that they come in makes no difference.

        `documents` are their sources, each a text or `{"id", "date", "text"}`. `first` and `last`
        fix the items with those indices. `best` asks for that many candidates. With `paragraphs`,
        each item is a paragraph, and stays whole. `effort` trades time for quality: at 0 the
        language model has no say. With `markup`, `sentences` may be a document as
        one string, whose headings, lists and code stay in place; `rewritten` is the new document.
        """
        if (isinstance(sentences, str) and markup is None) or isinstance(documents, str):
            raise TypeError("expected a list of strings, not one string")
        record = as_record(sentences, markup or "auto")
        if documents is not None:
            record = replace(record, documents=source_documents(documents))
        options = OrderOptions(method, first, last, best, paragraphs, effort)
        return _warned(self.order_records([record], options)[0])

    def save(self, folder: str | PathLike[str]) -> None:
        rows = self.state.pretrained or list(map(asdict, self.scorer.pretrained))
        write_model(replace(self.state, pretrained=rows), Path(folder))

    def annotate(self, records: Sequence[Record]) -> list[Document]:
        return self.chooser.map(lambda scorer, own: scorer.annotate(own), records)

    def assess_records(self, records: Sequence[Record]) -> list[Assessment]:
        return self.chooser.map(lambda scorer, own: scorer.assess_records(own), records)

    def signature(self, record: Record) -> str:
        return self.chooser.scorer_for(record).signature(self.chooser.forced(record))

    @one_blas_thread()
    def score_records(self, records: Sequence[Record]) -> list[Score]:
        def scores(scorer: Scorer, own: Sequence[Record]) -> Iterator[Score]:
            return map(partial(_score, scorer), scorer.score_records(own), own)

        return self.chooser.map(scores, records)

    @one_blas_thread()
    def explain_records(
        self, records: Sequence[Record], rules: Collection[str] | None = None
    ) -> list[Explanation]:
        def explanations(scorer: Scorer, own: Sequence[Record]) -> Iterator[Explanation]:
            for assessment, record in zip(scorer.assess_records(own), own, strict=True):
                score = _score(scorer, Scored.of(assessment), record)
                yield explain(assessment, Draft(assessment, record), score, rules)

        return self.chooser.map(explanations, records)

    @one_blas_thread()
    def findings(self, record: Record, rules: Collection[str]) -> list[Finding]:
        """Of these rules, without the cost of a score. If they cannot judge the text, it raises,
        since no findings would read as a pass."""
        [assessment] = self.assess_records([record])
        if refusal := assessment.document.refusal:
            raise SegueError("; ".join(assessment.document.warnings) or refusal)
        if obstacle := why_none_can_run(draft := Draft(assessment, record), rules):
            # If its language took it to another model, only this record fails.
            is_apart = self.chooser.scorer_for(record) is not self.scorer
            raise SegueError(str(obstacle)) if is_apart else obstacle
        for message in assessment.document.warnings:
            warnings.warn(message, SegueWarning, stacklevel=2)
        return diagnose(draft, rules)

    @one_blas_thread()
    def order_records(self, records: Sequence[Record], options: OrderOptions) -> list[Ordering]:
        def orderings(scorer: Scorer, own: Sequence[Record]) -> list[Ordering]:
            return order_records(scorer.for_ordering(), own, options)

        return self.chooser.map(orderings, records)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as its configuration, and loads afresh in the worker."""
        origin, pipeline = self.scorer.origin, self.scorer.pipeline
        if origin is None:
            return build, (self.state, self.name, pipeline)
        return partial(load, pipeline=pipeline, language=self.chooser.language), (origin,)

    def __repr__(self) -> str:
        return f"<segue model {self.name!r}>"


def load(
    name: str | PathLike[str] = "default",
    *,
    pipeline: str | None = None,
    language: str | None = None,
) -> Model:
    """A bundled model by name, or a saved one by its folder.

    `pipeline` names a spaCy pipeline to parse with. Each text's language is detected, and for
    `default` it chooses the model. `language` says which one the texts are in.
    """
    return Model(load_scorer(name, pipeline, language), language)


def build(state: ModelState, name: str, pipeline: str | None = None) -> Model:
    return Model(build_scorer(state, name, pipeline))


def _score(scorer: Scorer, result: Scored, record: Record) -> Score:
    return Score(
        id=record.id,
        score=result.score,
        reason=result.reason,
        aspects=dict(result.aspects),
        n_sentences=len(result.document),
        language=result.document.language,
        signature=scorer.signature(record),
        warnings=result.document.warnings,
    )


def _record_or_bad(text: Text, markup: Markup) -> Record | BadRecord:
    try:
        return as_record(text, markup)
    except (TypeError, SegueError) as error:
        return BadRecord(text.get("id", "") if isinstance(text, Mapping) else "", str(error))


def _warned(result: Result) -> Result:
    for message in result.warnings:
        warnings.warn(message, SegueWarning, stacklevel=3)
    return result
