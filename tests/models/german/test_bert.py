import numpy as np
import pytest
from scipy.special import erf, softmax

from segue.models.german.bert import MAX_PIECES, pair_vectors, sentence_pieces
from segue.pretrained.loading import tokenizer_of, weights_of
from segue.pretrained.rows import GERMAN_BERT
from tests.german_texts import BIENEN, BRUECKE


def plain_bert(first, second):
    """Devlin et al.'s network, in full precision, from the published names."""
    tensor = weights_of(GERMAN_BERT).get_tensor

    def dense(x, name):
        return x @ tensor(f"bert.{name}.weight").T + tensor(f"bert.{name}.bias")

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * tensor(f"bert.{name}.LayerNorm.weight") + tensor(f"bert.{name}.LayerNorm.bias")

    a, b = (tokenizer_of(GERMAN_BERT).encode(text).ids for text in (first, second))
    ids, sides = a + b[1:], [0] * len(a) + [1] * (len(b) - 1)
    rows = {"word": ids, "position": range(len(ids)), "token_type": sides}
    x = sum(tensor(f"bert.embeddings.{k}_embeddings.weight")[list(v)] for k, v in rows.items())
    x = norm(x, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(12)):
        parts = (dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        heads = zip(*(np.hsplit(part, 12) for part in parts), strict=True)
        attended = np.hstack([softmax(q @ k.T / 8, axis=1) @ v for q, k, v in heads])
        x = norm(
            x + dense(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
        )
        inner = dense(x, f"{layer}.intermediate.dense")
        inner *= (1 + erf(inner / 2**0.5)) / 2
        x = norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    return np.tanh(dense(x[0], "pooler.dense"))


def test_the_rounded_graph_stays_close_to_the_published_network():
    texts, pairs = [*BRUECKE[:2], BIENEN[3]], np.array([[0, 1], [1, 0], [0, 2]])
    found = pair_vectors(sentence_pieces(texts), pairs)
    exact = np.array([plain_bert(texts[i], texts[j]) for i, j in pairs])
    errors = np.abs(found[:, None] - exact).mean(axis=2)
    assert errors.argmin(axis=1).tolist() == [0, 1, 2]
    assert errors.diagonal().max() < 0.03


def test_a_long_sentence_keeps_its_start_and_its_end():
    (long,) = sentence_pieces(["Heute " + "sehr " * 500 + "spät"])
    (short,) = sentence_pieces(["Heute spät"])
    assert len(long) == MAX_PIECES
    assert [*long[:2], *long[-2:]] == short.tolist()


@pytest.mark.parametrize("mark", ["[SEP]", "[CLS]"])
def test_a_mark_in_the_text_stays_text(mark):
    (pieces,) = sentence_pieces([f"Hier steht {mark} im Satz."])
    assert not {pieces[0], pieces[-1]} & set(pieces[1:-1])
