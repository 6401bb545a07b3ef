"""Keeps parses, vectors and readings on disk between runs of recipes and benchmarks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from segue.annotation.annotator import Annotator, segment
from segue.caching import caching, disk_store
from segue.core.document import Document
from segue.languages import get_language
from segue.reading.record import Record
from segue.threads import one_blas_thread


@contextmanager
def disk_cache() -> Iterator[None]:
    """Nothing in it depends on what a recipe fits, so a second run reads only what is new."""
    with disk_store("recipes", gigabytes=20) as store, caching(store), one_blas_thread():
        yield


def parsed(
    records: Sequence[Record], language: str = "en", named_entities: bool = False
) -> list[Document]:
    annotator = Annotator(get_language(language), named_entities=named_entities)
    with disk_cache():
        return annotator.annotate([segment(record, annotator.language) for record in records])
