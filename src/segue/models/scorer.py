"""What a kind of model supplies: `assess`, `fit`, and a statement of what else it can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from types import MappingProxyType
from typing import Any, NamedTuple, Self, TypeVar

from segue.annotation.annotator import Annotator, is_parsed, segment
from segue.annotation.entity_grid import GridOptions
from segue.core.arrays import Floats
from segue.core.assessment import Assessment, EmptyAssessment
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.core.lazy import cached_property
from segue.languages import get_language
from segue.models.options import TrainOptions
from segue.models.storage import ModelState
from segue.pretrained.rows import Pretrained
from segue.pretrained.runtime import runtime_name
from segue.progress import steps
from segue.reading.markup import overrides_auto
from segue.reading.record import Record
from segue.version import __version__

Result = TypeVar("Result")


class Scored(NamedTuple):
    """On a document as written: a score, or the reason that there is none."""

    document: Document
    score: float | None
    reason: str | None = None
    aspects: Mapping[str, float] = MappingProxyType({})

    @classmethod
    def of(cls, assessment: Assessment) -> Self:
        score, reason = assessment.scores(assessment.written)[0], assessment.reason
        return cls(assessment.document, score, reason, {} if reason else assessment.aspects())


class Scorer(ABC):
    needs_parse = True
    reads_any_parse = False
    """Whether it reads no words, and so judges a text that comes parsed in any language."""
    reads_source = False
    """Whether a record's `source` counts towards its score."""
    uses_onnx = False
    """If so, the signature names ONNX Runtime's version, which moves scores in the third digit."""
    grid_options: GridOptions | None = None
    """Set if it holds an entity grid, which can be drawn, extended and given other coreference."""

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        self.state, self.name, self.pipeline = state, name, pipeline
        self.language = get_language(state.language)
        self.annotator = Annotator(self.language, pipeline)
        self.origin: str | None = None
        """The bundled name or the folder that it was loaded from."""

    @abstractmethod
    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        """Judge annotated documents. Each record holds what came with its document."""

    @abstractmethod
    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        """A model of this kind, trained on the records."""

    def score_documents(
        self, documents: Sequence[Document], records: Sequence[Record]
    ) -> list[Scored]:
        """A scorer may have a quicker way to the same numbers."""
        return list(map(Scored.of, self.assess(documents, records)))

    @property
    def pretrained(self) -> list[Pretrained]:
        """All that it fetches. `segue fetch` gets these, and a saved model records them."""
        own = self.language.pipeline
        return [own] if own and self.needs_parse and not self.pipeline else []

    @property
    def embed(self) -> Callable[[Sequence[str]], Floats] | None:
        """Sentences -> a vector of meaning for each, if it has a sentence encoder."""
        return None

    @property
    def settings(self) -> dict[str, Any]:
        return self.state.settings

    def annotate(self, records: Sequence[Record]) -> list[Document]:
        documents = list(map(self.segment, steps(records)))
        return self.annotator.annotate(documents) if self.needs_parse else documents

    def segment(self, record: Record) -> Document:
        if self.reads_any_parse and (given := record.document) and is_parsed(given):
            return replace(segment(record, self.language), refusal=None, warnings=given.warnings)
        return segment(record, self.language)

    def assess_records(self, records: Sequence[Record]) -> list[Assessment]:
        return _unless_refused(self.assess, EmptyAssessment, self.annotate(records), records)

    def score_records(self, records: Sequence[Record]) -> list[Scored]:
        def refused(document: Document) -> Scored:
            return Scored.of(EmptyAssessment(document))

        return _unless_refused(self.score_documents, refused, self.annotate(records), records)

    def for_ordering(self) -> "Scorer":
        """Itself, unless it learns something from the written order that must not leak."""
        return self

    def with_coreference(self, coreference: str) -> Self:
        """The same weights over entities that are found another way."""
        if self.grid_options is None:
            raise SetupError(f"--coreference is for grid models, and {self.name} is not one")
        grid = asdict(replace(self.grid_options, coreference=coreference))
        settings = {"features": [], **self.settings, "grid": grid}
        return type(self)(replace(self.state, settings=settings), self.name, self.pipeline)

    def signature(self, record: Record) -> str:
        if not self.needs_parse:
            parser = "none"
        elif record.document and is_parsed(record.document):
            parser = "given"
        else:
            parser = self.annotator.parser.name
        split: str = "given" if record.text is None else record.split
        if overrides_auto(record):
            split += f"|markup:{record.markup}"
        language = record.language or self.language.code
        runtime = f"|runtime:{runtime_name()}" if self.uses_onnx else ""
        return (
            f"model:{self.name}|hash:{self._fingerprint}|lang:{language}"
            f"|parser:{parser}|split:{split}{runtime}|segue:{__version__}"
        )

    @cached_property
    def _fingerprint(self) -> str:
        return self.state.fingerprint()


def _unless_refused(
    judge: Callable[[Sequence[Document], Sequence[Record]], list[Result]],
    refuse: Callable[[Document], Result],
    documents: Sequence[Document],
    records: Sequence[Record],
) -> list[Result]:
    """A model never sees a text in a language that it does not read."""
    kept = [index for index, document in enumerate(documents) if not document.refusal]
    judged = iter(judge([documents[i] for i in kept], [records[i] for i in kept]) if kept else ())
    return [refuse(document) if document.refusal else next(judged) for document in documents]
