"""Fits a user's own heads by ridge regression, once on all texts and once without each fold."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from segue.core.arrays import Floats, Ints
from segue.core.order_tables import all_pairs
from segue.progress import track
from segue.signals.encoder import Encoded
from segue.signals.pairs.domain import DomainHeads, hashed_wording
from segue.signals.pairs.heads import HeadOutputs, Heads

FOLDS = 5
_WORDING_RIDGE, _MEANING_RIDGE, _PAIR_RIDGE = 1.0, 3.0, 30.0
_PAIR_REACH = 8


def fit_domain(
    heads: Heads, texts: Sequence[Encoded], given_at: Sequence[int]
) -> tuple[DomainHeads, list[DomainHeads]]:
    """The heads to keep, and for each text the heads that did not see it.

    What is fitted on top must meet the heads as they behave on new text, not on their own. Folds
    are stretches of the input, since near copies, such as a news story's updates, stand together.
    """
    everything = Encoded.joined(texts)
    lengths = [len(text.pieces) for text in texts]
    folds = np.argsort(np.argsort(given_at, kind="stable")) * FOLDS // len(texts)
    sentence_folds = np.repeat(folds, lengths)
    places = np.vstack([_places(n) for n in lengths])
    wording = hashed_wording(everything.pieces)
    meaning, pair = [_Moments() for _ in range(FOLDS)], [_Moments() for _ in range(FOLDS)]
    for fold, text in zip(folds.tolist(), track(texts, "reading pairs"), strict=True):
        pair[fold].add(*_pair_examples(heads, text))
    for fold in range(FOLDS):
        own = sentence_folds == fold
        meaning[fold].add(everything.vectors[own], places[own])

    def fitted(left_out: int) -> DomainHeads:
        kept = sentence_folds != left_out
        return DomainHeads(
            _sparse_ridge(wording[kept], places[kept]),
            _solve([m for fold, m in enumerate(meaning) if fold != left_out], _MEANING_RIDGE),
            _solve([m for fold, m in enumerate(pair) if fold != left_out], _PAIR_RIDGE),
        )

    *held_out, whole = map(fitted, track(range(FOLDS + 1), "fitting heads"))
    return whole, [held_out[fold] for fold in folds]


class _Moments:
    """The sums that least squares needs, so that no table of examples is kept."""

    def __init__(self) -> None:
        self.squares: Floats = np.zeros(())
        self.products: Floats = np.zeros(())

    def add(self, inputs: Floats, targets: Floats) -> None:
        inputs = np.column_stack([inputs, np.ones(len(inputs))])
        self.squares = self.squares + inputs.T @ inputs
        self.products = self.products + inputs.T @ targets


def _solve(moments: Sequence[_Moments], ridge: float) -> Floats:
    squares = np.sum([m.squares for m in moments], axis=0)
    penalty = np.diag([ridge] * (len(squares) - 1) + [1e-9])  # the intercept goes free
    return np.linalg.solve(squares + penalty, np.sum([m.products for m in moments], axis=0))


def _sparse_ridge(inputs: csr_array, targets: Floats) -> Floats:
    from sklearn.linear_model import Ridge

    ridge = Ridge(_WORDING_RIDGE, solver="sparse_cg", tol=1e-3).fit(inputs, targets)
    return np.vstack([ridge.coef_.T, ridge.intercept_])


def _places(n: int) -> Floats:
    place = np.arange(n)
    return np.column_stack([(place + 0.5) / n, place == 0, place == n - 1])


def _pair_examples(heads: Heads, text: Encoded) -> tuple[Floats, Floats]:
    pairs: Ints = all_pairs(len(text.pieces))
    gaps = pairs[:, 1] - pairs[:, 0]
    near = (gaps != 0) & (np.abs(gaps) <= _PAIR_REACH)
    targets = np.column_stack([gaps[near] == 1, np.sign(gaps[near])])
    return HeadOutputs(heads, text).pairs(pairs[near]).hidden, targets
