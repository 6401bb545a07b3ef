"""Steps that the training of every kind of model shares."""

from collections.abc import Sequence

import numpy as np

from segue.arrays import Ints
from segue.batch.isolation import in_batches, isolated, report_skipped
from segue.document import Document
from segue.errors import SetupError
from segue.learning.permutations import training_permutations, with_original
from segue.models.assessment import LinearAssessment
from segue.models.calibration import Calibration
from segue.models.model import Model
from segue.models.options import TrainOptions
from segue.progress import track
from segue.reading.record import BadRecord, Record


def permuted_documents(
    model: Model, records: Sequence[Record], options: TrainOptions
) -> list[tuple[Document, Ints]]:
    """Each usable record, annotated, with its written order above its permutations."""

    def permute(batch: Sequence[Record]) -> list[tuple[Document, Ints]]:
        kind, count, seed = options.permutations, options.n_permutations, options.seed
        return [
            (d, with_original(training_permutations(d, record.permutations, kind, count, seed)))
            for d, record in zip(model.annotate(batch), batch, strict=True)
        ]

    usable = []
    for batch in in_batches(track(records, "annotating")):
        for result in isolated(permute, batch):
            if isinstance(result, BadRecord):
                report_skipped(result)
            elif len(result[1]) > 1:
                usable.append(result)
    if not usable:
        raise SetupError("there is nothing to train on: no usable text has two or more sentences")
    return usable


def calibrate(assessments: Sequence[LinearAssessment]) -> Calibration:
    """Shuffles have no advantage over shuffles, so only the real texts need measuring."""
    scored = [assessment for assessment in assessments if not assessment.reason]
    if not scored:
        raise SetupError("there is nothing to train on: the texts' orders all look alike")
    real = np.array([a.advantage(a.totals(a.written))[0] for a in scored])
    lengths = np.array([len(a.document) for a in scored], dtype=np.float64)
    return Calibration.fit(lengths, real, np.zeros(len(real)))
