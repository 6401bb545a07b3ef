import numpy as np
import pytest
from scipy.sparse import csr_array

from benchmarks.ji_pulman import pointwise_entropy, svm_classes
from segue.ordering.sources.classes import (
    UNCLASSED,
    Classes,
    fit_parameters,
    manifold_classes,
)
from segue.ordering.sources.network import walk_steps


def network(n, edges):
    rows, columns = zip(*edges, strict=True)
    return walk_steps(csr_array((np.full(len(edges), 0.3), (rows, columns)), shape=(n, n)))


# Two chains hang from the examples 0 and 1 and meet at their ends. Node 8 is alone.
CHAINS = network(9, [(0, 2), (2, 3), (3, 4), (1, 5), (5, 6), (6, 7), (4, 7)])


@pytest.mark.parametrize("t", [3, 8])
def test_the_posterior_is_that_of_the_dense_formula(t):
    power = np.linalg.matrix_power(CHAINS.toarray(), t)
    power /= power.sum(axis=0)
    expected = fit_parameters(power[:, :2].T.copy()) @ power
    assert manifold_classes(CHAINS, 2, [t]).posterior == pytest.approx(expected[:, 2:])


def test_classes_spread_along_the_manifold_and_leave_out_what_no_walk_reaches():
    classes = manifold_classes(CHAINS, 2)
    assert classes.labels(1).tolist() == [0, 0, 0, 1, 1, 1, UNCLASSED]
    assert classes.posterior.sum(axis=0) == pytest.approx([1] * 6 + [0])


def test_the_steps_with_the_widest_margin_are_chosen():
    margins = {t: manifold_classes(CHAINS, 2, [t]).margin() for t in (1, 2, 3, 9)}
    best = max(margins, key=margins.get)
    assert best not in (1, 9)
    assert manifold_classes(CHAINS, 2, list(margins)).steps == best


def test_em_finds_the_maximum():
    # log(0.6 + 0.4 q) + log(1 - 0.8 q) is highest at q = 0; with 0.1 + 0.9 q, at 0.5694.
    assert fit_parameters(np.array([[0.6, 0.4, 0], [0, 0.8, 0.2]]))[0, 1] < 0.05
    q = fit_parameters(np.array([[0.1, 0.9, 0], [0, 0.8, 0.2]]))
    assert q[0] == pytest.approx([1, 0.5694, 0], abs=0.005)


def test_the_top_share_is_of_each_class_and_rounds_up():
    first = np.array([0.9, 0.6, 0.8, 0.7, 0.55, 0.2])
    classes = Classes(np.array([first, 1 - first]))
    assert classes.labels(0.4).tolist() == [0, -1, 0, -1, -1, 1]
    assert classes.margin() == pytest.approx(0.8 + 0.6 + 0.6)


def test_the_svm_gives_each_sentence_to_the_example_that_it_resembles():
    words = csr_array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 3, 1], [2, 0, 1], [0, 0, 5.0]])
    classes = svm_classes(words, 3)
    assert classes.labels(1).tolist() == [1, 0, 2]
    assert classes.posterior.sum(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(
    ("cells", "bits"), [([[1, 0]], 0), ([[0.5, 0.5]], 1), ([[0.25, 0.75], [0, 1]], 0.811278 / 2)]
)
def test_pointwise_entropy(cells, bits):
    assert pointwise_entropy(np.array(cells, dtype=float)) == pytest.approx(bits)
