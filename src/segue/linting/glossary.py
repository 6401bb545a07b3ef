"""The terms that the other files of a run explain."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from segue.annotation.annotator import segment
from segue.consistency.statements import Statements
from segue.consistency.terms import defined_terms
from segue.core.errors import SegueError
from segue.core.lazy import cached_property
from segue.languages.english import ENGLISH
from segue.reading.record import Record


class Glossary:
    def __init__(self, records: Callable[[], Iterable[Record]]) -> None:
        """They are read only once a term is in doubt."""
        self._records = records

    def explains(self, term: str, record: Record) -> bool:
        """Another version of the same text does not count: its reader sees only one of them."""
        if not (definers := self._definers.get(term)):
            return False
        own = set(map(hash, segment(record, ENGLISH).texts))
        return any(2 * len(own & other) <= min(len(own), len(other)) for other in definers)

    @cached_property
    def _definers(self) -> dict[str, list[set[int]]]:
        """For each term, the sentences of each text that explains it."""
        found = defaultdict(list)
        for record in self._records():
            try:
                document = segment(record, ENGLISH)
            except SegueError:  # it is reported when its turn comes
                continue
            sentences = set(map(hash, document.texts))
            for term in defined_terms(Statements(document, record.written)):
                found[term].append(sentences)
        return found
