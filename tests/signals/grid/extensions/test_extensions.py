"""What must hold of every extension."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.core.errors import SetupError
from segue.languages import ENGLISH, GERMAN
from segue.signals.grid.extensions import EXTENSIONS, find_extensions
from tests.german_texts import BIENEN, BRUECKE
from tests.parses import parse
from tests.texts import BRIDGE, STUDY

CASES = [
    (name, language.code)
    for name, kind in EXTENSIONS.items()
    for language in (ENGLISH, GERMAN)
    if kind.supports(language)
]
SEEING_FARTHER = ("discourse-roles", "sentence-vectors")  # than the three sentences of a table
every_extension = pytest.mark.parametrize(("name", "code"), CASES)


@cache
def trained(name, code):
    language, texts = (ENGLISH, [BRIDGE, STUDY]) if code == "en" else (GERMAN, [BRUECKE, BIENEN])
    documents = [parse(*text, language=language) for text in texts]
    return EXTENSIONS[name](language).trained(documents)[0], documents[0]


def weights_for(representation):
    return np.random.default_rng(0).normal(size=representation.size)


@every_extension
@settings(max_examples=6)
@given(order=st.permutations(range(6)))
def test_an_order_has_the_features_of_a_text_written_in_that_order(name, code, order):
    """So the true order cannot leak into a permutation."""
    extension, document = trained(name, code)
    looked_up = extension.represent(document).vectors(np.array([order]))
    afresh = extension.represent(document.reordered(order)).vectors(np.arange(6)[None])
    np.testing.assert_allclose(looked_up, afresh, atol=1e-6)


@every_extension
def test_vectors_links_and_terms_give_one_score(name, code):
    extension, document = trained(name, code)
    represented = extension.represent(document)
    weights = weights_for(represented)
    for orders in ([[0, 1, 2, 3, 4, 5], [5, 3, 1, 0, 2, 4]], [[4, 1, 2], [0, 5, 3]], [[2, 0]]):
        totals = represented.vectors(np.array(orders)) @ weights
        assert represented.link_values(np.array(orders), weights).sum(1) == pytest.approx(totals)
    written, shuffled = represented.vectors(np.array([range(6), [5, 3, 1, 0, 2, 4]])) @ weights
    assert sum(term.value for term in represented.terms(weights)) == pytest.approx(written)
    assert written != pytest.approx(shuffled)


@pytest.mark.parametrize(("name", "code"), [c for c in CASES if c[0] not in SEEING_FARTHER])
def test_tables_give_the_score(name, code):
    extension, document = trained(name, code)
    # Under `cues`, an entity of three or more sentences is only approximated.
    represented = extension.represent(document.reordered([1, 2, 3, 4, 5]))
    weights, orders = weights_for(represented), np.array([[0, 1, 2, 3, 4], [3, 0, 4, 2, 1]])
    expected = represented.vectors(orders) @ weights
    assert represented.tables(weights).totals(orders) == pytest.approx(expected)


@every_extension
@pytest.mark.parametrize("sentences", [(), ("Run.",), ("O", "1?"), ("Run.", "Stop.", "Go away.")])
def test_texts_with_next_to_nothing_in_them(name, code, sentences):
    extension, _ = trained(name, code)
    document = parse(*sentences, language=extension.language)
    represented, n = extension.represent(document), len(sentences)
    assert len(extension.grid(document).rows()) == n
    if n > 1:
        weights, written = weights_for(represented), np.arange(n)[None]
        assert np.isfinite(represented.vectors(written)).all()
        assert np.isfinite(represented.link_values(written, weights)).all()
        assert np.isfinite(represented.tables(weights).totals(written)).all()


def test_names_are_taken_in_one_order():
    def found(*names, language=ENGLISH):
        return [kind.name for kind in find_extensions(names, language)]

    assert found("cues", "entity-specific", "cues") == ["entity-specific", "cues"]
    assert found("auto") == ["entity-specific", "discourse-roles", "related-entities", "cues"]
    assert found("auto", "fields", language=GERMAN) == ["fields"]
    assert found("none") == found() == []
    with pytest.raises(SetupError, match="English has no feature 'fields'"):
        found("fields")
    with pytest.raises(SetupError, match=r"there is no feature 'colour'; choose from entity-spec"):
        found("colour")
