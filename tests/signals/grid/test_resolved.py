import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.annotation.coreference.chains import Entities
from segue.annotation.entity_grid import GridOptions, build_grid
from segue.reading.record import as_record
from segue.signals.grid.resolved import ResolvedTransitions
from segue.signals.grid.transitions import grid_transitions
from tests.texts import BRIDGE, KITTEN

SENTENCES = [*KITTEN, *BRIDGE[:3], "Stop.", "It rained."]
OPTIONS = st.builds(
    GridOptions,
    length=st.integers(2, 4),
    syntax=st.booleans(),
    salience=st.integers(0, 3),
    modifiers=st.sampled_from(["inherit", "other", "drop"]),
)


@pytest.fixture(scope="module")
def document(grid_model):
    return grid_model.annotate([as_record(SENTENCES)])[0]


@given(
    orders=st.lists(st.permutations(range(len(SENTENCES))), min_size=1, max_size=12),
    size=st.integers(1, len(SENTENCES)),
    options=OPTIONS,
)
def test_each_order_gets_the_grid_of_the_text_resolved_in_that_order(
    grid_model, document, orders, size, options
):
    orders = np.array(orders)[:, :size]
    representation = ResolvedTransitions(Entities(document, grid_model.scorer.resolver), options)
    weights = np.random.default_rng(0).normal(size=representation.size)
    vectors, links = representation.vectors(orders), representation.link_values(orders, weights)
    for row, order in enumerate(orders):
        alone = Entities(document.reordered(order), grid_model.scorer.resolver).as_written()
        expected = grid_transitions(build_grid(alone, options), options)
        written = np.arange(size)[None]
        assert vectors[row] == pytest.approx(expected.vectors(written)[0])
        assert links[row] == pytest.approx(expected.link_values(written, weights)[0])


def test_the_terms_add_up_to_the_written_total(grid_model, document):
    representation = ResolvedTransitions(
        Entities(document, grid_model.scorer.resolver), GridOptions()
    )
    weights = np.random.default_rng(1).normal(size=representation.size)
    total = representation.vectors(np.arange(len(document))[None])[0] @ weights
    assert sum(term.value for term in representation.terms(weights)) == pytest.approx(total)


def test_orders_counted_in_several_batches_come_out_the_same(grid_model, document, monkeypatch):
    representation = ResolvedTransitions(
        Entities(document, grid_model.scorer.resolver), GridOptions()
    )
    orders = np.random.default_rng(0).permuted(np.tile(range(len(document)), (7, 1)), axis=1)
    together = representation.vectors(orders)
    monkeypatch.setattr("segue.signals.grid.resolved._MENTIONS_AT_ONCE", 70)
    assert representation.vectors(orders) == pytest.approx(together)
