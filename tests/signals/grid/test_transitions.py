from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.annotation.entity_grid import GridOptions, build_grid
from segue.core.document import Document, Mention, Role, Sentence
from segue.signals.grid.transitions import grid_transitions
from segue.signals.similarity import adjacent_cosine, entity_graph, word_overlap
from tests.documents import documents, from_rows

OPTIONS = st.builds(
    GridOptions, length=st.integers(2, 4), syntax=st.booleans(), salience=st.integers(0, 3)
)


def counted_afresh(document, options):
    """Barzilay & Lapata's definition, by plain counting."""
    grid = build_grid(document, options)
    columns = ["".join(column) for column in zip(*grid.rows(), strict=True)]
    salient = [c for c in columns if len(c) - c.count("-") >= options.salience]
    groups = [salient, [c for c in columns if c not in salient]] if options.salience else [columns]
    vector = []
    for length, group in product(range(2, options.length + 1), groups):
        counts = Counter(c[at : at + length] for c in group for at in range(len(c) - length + 1))
        kinds = map("".join, product(grid.symbols, repeat=length))
        vector += [counts[kind] / max(counts.total(), 1) for kind in kinds]
    return np.array(vector)


def test_the_papers_fragment_gives_its_probabilities():
    options = GridOptions(length=2, salience=0)
    grid = build_grid(from_rows(["--XX-", "S-O--", "XXXXX"]), options)
    vector = grid_transitions(grid, options).vectors(np.array([[0, 1, 2]]))[0]
    named = {
        a + b: share
        for (a, b), share in zip(product("-XOS", repeat=2), vector, strict=True)
        if share
    }
    assert named == pytest.approx(
        {"--": 0.2, "-X": 0.3, "-S": 0.1, "X-": 0.1, "XO": 0.1, "OX": 0.1, "SX": 0.1}
    )


@pytest.mark.parametrize(("modifiers", "row"), [("other", "SX"), ("inherit", "SO"), ("drop", "S")])
def test_the_highest_role_counts_and_modifiers_follow_the_option(modifiers, row):
    mentions = (
        Mention(0, 0, 1, Role.OTHER, "price"),
        Mention(1, 1, 2, Role.OBJECT, "oil", is_modifier=True),
        Mention(2, 2, 3, Role.SUBJECT, "price"),
        Mention(3, 3, 4, Role.SUBJECT, None),
    )
    document = Document((Sentence("", mentions=mentions),))
    assert build_grid(document, GridOptions(modifiers=modifiers)).rows() == [list(row)]


@given(documents(), OPTIONS, st.integers(0, 1000))
def test_tables_give_the_score_of_a_grid_built_afresh_from_the_permuted_text(
    document, options, seed
):
    rng = np.random.default_rng(seed)
    represented = grid_transitions(build_grid(document, options), options)
    weights = rng.normal(size=represented.size)
    orders = np.array(
        [np.arange(len(document)), *(rng.permutation(len(document)) for _ in range(3))]
    )
    afresh = np.array([counted_afresh(document.reordered(order), options) for order in orders])

    assert represented.vectors(orders) == pytest.approx(afresh)
    assert represented.tables(weights).totals(orders) == pytest.approx(afresh @ weights)
    assert represented.link_values(orders, weights).sum(axis=1) == pytest.approx(afresh @ weights)
    assert sum(term.value for term in represented.terms(weights)) == pytest.approx(
        afresh[0] @ weights
    )


def test_the_entity_graph_weighs_roles_by_distance_and_is_blind_to_reversal():
    graph = entity_graph(from_rows(["SO", "X-", "OS"]))
    edges = 3 * 1 / 1 + (3 * 2 + 2 * 3) / 2 + 1 * 2 / 1
    assert graph.vectors(np.array([[0, 1, 2], [2, 1, 0]])).ravel() == pytest.approx([edges / 3] * 2)


def test_word_overlap_is_the_mean_jaccard_of_longer_words():
    document = Document(
        tuple(map(Sentence, ["The bridge fell.", "A BRIDGE rose again.", "It is."]))
    )
    assert word_overlap(document).vectors(np.array([[0, 1, 2]]))[0] == pytest.approx(
        [(1 / 4 + 0) / 2]
    )


def test_lsa_is_the_mean_cosine_of_neighbours():
    cosines = adjacent_cosine(np.array([[2.0, 0], [3, 4], [0, 5]]))
    assert cosines.vectors(np.array([[0, 1, 2]]))[0] == pytest.approx([(0.6 + 0.8) / 2])
