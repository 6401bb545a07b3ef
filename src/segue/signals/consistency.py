"""The group `consistency`: what it costs a text to disagree with itself."""

from typing import ClassVar

import numpy as np

from segue.consistency.names import mismatched_names
from segue.consistency.numbers import mismatched_numbers
from segue.consistency.promises import broken_promises
from segue.consistency.references import dead_references
from segue.consistency.statements import Statements
from segue.consistency.terms import undefined_terms
from segue.core.arrays import Columns, Floats
from segue.core.document import Document
from segue.signals.group import Arrangement, Evidence, Group, Signal

CHECKS = {
    "number mismatch": mismatched_numbers,
    "name mismatch": mismatched_names,
    "undefined term": undefined_terms,
    "broken promise": broken_promises,
    "dead reference": dead_references,
}
_PAGE_SENTENCES = 80
"""A fault costs as much in any text up to this length. Beyond it, what counts is their density."""


class Consistency(Group[Floats]):
    """A fault counts by the chance that it is one, and is not thinned out by the mean over
    sentences. The checks leave no trace on a sound text, so they need no `typical` value."""

    signals: ClassVar = dict.fromkeys(CHECKS, Signal(-1, of_link=False, aspect="consistency"))

    def read(self, evidence: Evidence) -> Floats:
        return _faults(evidence.document, evidence.record.written)

    def values(self, orders: Arrangement) -> Columns:
        document = orders.evidence.document
        if document.blocks:  # the structure stays, so the faults go with their sentences
            faults = orders.evidence.of(self)[:, orders.orders]
        else:
            faults = np.stack([_faults(document.reordered(o), "") for o in orders.orders], axis=1)
        return dict(zip(CHECKS, faults * min(orders.orders.shape[1], _PAGE_SENTENCES), strict=True))


def _faults(document: Document, source: str) -> Floats:
    """Checks by sentences."""
    statements, faults = Statements(document, source), np.zeros((len(CHECKS), len(document)))
    for row, check in zip(faults, CHECKS.values(), strict=True):
        for finding in check(statements):
            if finding.severity != "suggestion":
                row[finding.sentence] += finding.confidence
    return faults
