"""`nlp.add_pipe("segue")`: scores each `Doc` with the sentences and the parse that it has.

spaCy imports this module at every start, through an entry point, so it imports little.
"""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch


@Language.factory("segue", default_config={"model": "default"}, assigns=["doc._.segue"])
def make_component(nlp: Language, name: str, model: str) -> "CoherenceComponent":
    return CoherenceComponent(model, None if nlp.lang == "xx" else nlp.lang)


class CoherenceComponent:
    """Sets `doc._.segue` to a row as `segue score` prints: plain data, which `DocBin` can store."""

    def __init__(self, model: str, language: str | None) -> None:
        from segue.model import load

        self.model = load(model, language=language)
        _declare_extension()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from segue.batch.rows import RowTask
        from segue.reading.record import as_record

        _declare_extension()  # a worker process gets this object without calling `__init__`
        task = RowTask(self.model.score_records)
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            for doc, row in zip(batch, task(list(map(as_record, batch))), strict=True):
                del row["id"]
                doc._.segue = {"score": None, **row}
                yield doc


def _declare_extension() -> None:
    if not Doc.has_extension("segue"):
        Doc.set_extension("segue", default=None)
