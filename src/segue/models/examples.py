"""Steps that the training of every kind of model shares."""

from collections.abc import Iterable, Sequence

import numpy as np

from segue.batch.skipping import good_results
from segue.core.arrays import Ints
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.learning.permutations import training_permutations, with_original
from segue.models.calibration import Calibration
from segue.models.linear import LinearAssessment
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.reading.record import Record


def permuted_documents(
    model: Scorer, records: Sequence[Record], options: TrainOptions
) -> list[tuple[Document, Ints]]:
    """Each usable record, annotated, with its written order above its permutations."""
    if options.pairs or options.learn_from not in ("auto", "orders"):
        raise SetupError(f"{model.name} learns only from orders; for ratings, use --model grid")

    def permute(batch: Sequence[Record]) -> list[tuple[Document, Ints]]:
        kind, count, seed = options.permutations, options.n_permutations, options.seed
        return [
            (d, with_original(training_permutations(d, record.permutations, kind, count, seed)))
            for d, record in zip(model.annotate(batch), batch, strict=True)
        ]

    usable = [own for own in good_results(permute, records, "annotating") if len(own[1]) > 1]
    if not usable:
        raise SetupError("there is nothing to train on: no usable text has two or more sentences")
    return usable


def calibrate(assessments: Iterable[LinearAssessment]) -> Calibration:
    """Shuffles have no advantage over shuffles, so only the real texts need measuring."""
    scored = [
        (len(a.document), a.advantage(a.totals(a.written))[0]) for a in assessments if not a.reason
    ]
    if not scored:
        raise SetupError("there is nothing to train on: the texts' orders all look alike")
    lengths, real = np.array(scored, dtype=np.float64).T
    return Calibration.fit(lengths, real, np.zeros(len(real)))
