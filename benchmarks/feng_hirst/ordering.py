"""The sentence-ordering experiments. All pairs weigh the same, as in the papers."""

from collections.abc import Sequence

import segue
from segue.annotation.entity_grid import GridOptions
from segue.learning.dissimilarity import METRICS
from segue.learning.multiple_ranks import Example, Setting, cross_validate, discrimination
from segue.learning.permutations import permutations_for, with_original
from segue.models.grid import GridScorer
from segue.reading.record import Record

PERMUTATION_SETS = {"PS_BL": "auto", "PS_M": "swaps"}
N_PERMUTATIONS = 20
RANKS = (3, 4, 5, 6, "raw")
SCHEMES = [("standard", "edit"), *((ranks, metric) for metric in METRICS for ranks in RANKS)]
COSTS: tuple[float, ...] = (20.0, 300.0, 3000.0, 30_000.0)
VALIDATED = slice(1, None)
"""Cross-validation chooses among these costs. The lowest shows what an untuned cost does."""


def multiple_ranks(
    train: Sequence[Record], test: Sequence[Record], coreference: str, trained_on: str, seed: int
) -> dict:
    """Every scheme at every cost: its validation accuracy, and its share of each test text."""
    options = GridOptions(coreference=coreference)
    training = _examples(train, options, trained_on, seed)
    settings = [[Setting(*scheme, cost, None) for cost in COSTS] for scheme in SCHEMES]
    weights = [[setting.fit(training) for setting in row] for row in settings]
    result = {"validation": [[cross_validate(training, s) for s in r[VALIDATED]] for r in settings]}
    for tested_on in {trained_on, "PS_BL"}:
        testing = _examples(test, options, tested_on, seed)
        result[tested_on] = [[discrimination(testing, w).tolist() for w in row] for row in weights]
    return result


def standard_model(
    train: Sequence[Record], tests: Sequence[Sequence[Record]], options: GridOptions, seed: int
) -> list[float]:
    """Barzilay & Lapata's model with a cross-validated cost: its accuracy on each test set."""
    training = _examples(train, options, "PS_BL", seed)
    settings = [Setting(cost=cost, source_share=None) for cost in COSTS[VALIDATED]]
    weights = max(settings, key=lambda setting: cross_validate(training, setting)).fit(training)
    counts = [discrimination(_examples(test, options, "PS_BL", seed), weights) for test in tests]
    return [float(100 * own[:, 0].sum() / own[:, 1].sum()) for own in counts]


def _examples(
    records: Sequence[Record], options: GridOptions, permutation_set: str, seed: int
) -> list[Example]:
    model, kind = GridScorer(segue.load("grid").state, "grid"), PERMUTATION_SETS[permutation_set]
    examples = []
    for record in (record for record in records if len(record.document) >= 2):
        drawn = permutations_for(record.document, record.permutations, kind, N_PERMUTATIONS, seed)
        orders = with_original(drawn)
        examples.append(Example(orders, model.represent(record.document, options).vectors(orders)))
    return examples
