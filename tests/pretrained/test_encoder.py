import numpy as np
import pytest

from segue.pretrained.encoder.network import Encoder, encoder
from segue.pretrained.rows import MINILM, MULTILINGUAL, NLI
from segue.pretrained.word_pieces import split_pieces
from segue.signals.grid.extensions.sentence_vectors import sentence_vector


def test_the_vector_is_that_of_the_published_model():
    """The mean of `hidden_states[6]` in transformers' BertModel begins so."""
    expected = [0.1207, -0.1174, -0.0977, 0.1611]
    assert sentence_vector("Die Brücke ist gesperrt.")[:4] == pytest.approx(expected, abs=2e-3)


def test_only_the_start_of_an_endless_sentence_is_read():
    assert np.array_equal(sentence_vector("Haus " * 200), sentence_vector("Haus " * 50_000))


@pytest.mark.parametrize("row", [MINILM, MULTILINGUAL], ids=str)
def test_in_integers_the_chosen_layers_stay_near(row):
    [pieces], _ = split_pieces(["The bridge was closed on Monday."], 64, row)
    rounded, exact = (Encoder(row, (1, 3), exact).states(pieces) for exact in (False, True))
    errors = [[np.abs(own - other).mean() for other in exact] for own in rounded]
    assert max(errors[0][0], errors[1][1]) < 0.04 < min(errors[0][1], errors[1][0]) / 3


def test_a_pair_gets_the_logits_of_the_rows_head():
    texts = ["A flood closed the bridge.", "The bridge stayed open.", "The bridge was closed."]
    (premise, *others), _ = split_pieces(texts, 64, NLI)
    logits = [encoder(NLI).head(encoder(NLI).states(premise, own)[0][0]) for own in others]
    assert np.argmax(logits, axis=1).tolist() == [0, 1]
    # RoBERTa parts a pair by two closing marks: <s> A </s> </s> B </s>
    words = encoder(NLI).embedded([0, 50, 2], [0, 60, 2])["words"]
    assert np.array_equal(words, encoder(NLI).words([0, 50, 2, 2, 60, 2]))
