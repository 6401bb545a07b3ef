"""All that the light model knows of a document's sentences and their pairs, in any order."""

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.document import Document, Role
from segue.core.lazy import cached_property
from segue.core.order_tables import all_pairs
from segue.languages import ENGLISH
from segue.models.light.domain import DomainHeads
from segue.models.light.heads import HeadOutputs
from segue.signals.cues import NEED_KINDS, Cues, read_cues

ROLES = (Role.SUBJECT, Role.OBJECT, Role.OTHER)
TRANSITIONS = {(a, b): f"entity {a.symbol}{b.symbol}" for a in ROLES for b in ROLES}
_TRANSITION_COLUMN = {roles: column for column, roles in enumerate(TRANSITIONS)}
_PAIRS_AT_ONCE = 2048
_WHOLE_TABLES_UP_TO = 16

Columns = dict[str, Floats]


class Evidence:
    def __init__(
        self, document: Document, reading: HeadOutputs, domain: DomainHeads | None
    ) -> None:
        self.document, self.reading, self.domain = document, reading, domain
        self.cues = [read_cues(sentence, ENGLISH) for sentence in document.sentences]
        self.singles: Columns = reading.singles | (
            domain.singles(reading.encoded) if domain else {}
        )
        self.needs = {kind: np.array([_mask(c, kind) for c in self.cues]) for kind in NEED_KINDS}
        """For each kind, a sentence's needs as bits."""
        self.wording = np.unique([cues.wording for cues in self.cues], return_inverse=True)[1]
        self.has_connective = np.array([bool(cues.connective) for cues in self.cues])
        paragraphs = [sentence.paragraph for sentence in document.sentences]
        self.starts_paragraph = np.diff(paragraphs, prepend=paragraphs[0]) != 0
        self._tenses = np.array([cues.tense for cues in self.cues])
        self._years = np.array([cues.year for cues in self.cues])

    def pairs(self, pairs: Ints) -> Columns:
        """Columns of values for rows (earlier, later). A long text is only ever read in a band."""
        if len(self.cues) <= _WHOLE_TABLES_UP_TO:
            return {name: table[pairs[:, 0], pairs[:, 1]] for name, table in self.tables.items()}
        return self._computed(pairs)

    @cached_property
    def tables(self) -> Columns:
        n = len(self.cues)
        return {name: values.reshape(n, n) for name, values in self._computed(all_pairs(n)).items()}

    def _computed(self, pairs: Ints) -> Columns:
        starts = range(0, len(pairs), _PAIRS_AT_ONCE)
        chunks = [self._chunk(pairs[start : start + _PAIRS_AT_ONCE]) for start in starts]
        return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}

    def _chunk(self, pairs: Ints) -> Columns:
        values, hidden = self.reading.pairs(pairs)
        transitions, met = np.zeros((len(pairs), len(TRANSITIONS))), []
        for row, (i, j) in enumerate(pairs.tolist()):
            earlier, later = self.cues[i], self.cues[j]
            for entity in earlier.roles.keys() & later.roles.keys():
                transitions[row, _TRANSITION_COLUMN[earlier.roles[entity], later.roles[entity]]] = 1
            met.append(
                sum(1 << b for b, need in enumerate(later.needs) if need.key in earlier.offers)
            )
        years, tenses = self._years[pairs], self._tenses[pairs]
        return {
            **values,
            **(self.domain.pairs(hidden) if self.domain else {}),
            **dict(zip(TRANSITIONS.values(), transitions.T, strict=True)),
            "no shared entity": 1.0 * ~transitions.any(axis=1),
            "met": np.array(met),  # the later sentence's needs that the earlier one meets
            "tense shift": 1.0 * (tenses[:, 0] * tenses[:, 1] < 0),
            "year goes back": 1.0 * ((years[:, 0] > years[:, 1]) & (years[:, 1] > 0)),
        }


def _mask(cues: Cues, kind: str) -> int:
    return sum(1 << bit for bit, need in enumerate(cues.needs) if need.kind == kind)
