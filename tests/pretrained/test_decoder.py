"""The language model's graph against PyTorch, and that no digit depends on the batch."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.pretrained.decoder.language_model import (
    END_OF_TEXT,
    MOST_TOKENS,
    LanguageModel,
    language_model,
)
from segue.pretrained.rows import SMOLLM

START = (END_OF_TEXT,)
# "The bridge was closed on Monday." and " It will reopen in June."
CLOSED, REOPENS = (504, 7395, 436, 6370, 335, 12397, 30), (657, 523, 298, 6465, 281, 4019, 30)
# From transformers 5.27 on PyTorch 2.13, in 32-bit floats.
LOG_PROBABILITIES = [-3.1768, -4.0414, -4.4920, -0.0869, -2.7488, -4.1453, -0.5918]
EXPECTED = [-4.3115, -3.3355, -2.6990, -0.3739, -3.0531, -3.9901, -1.8718]


def test_the_tokens_are_the_publishers():
    assert language_model(SMOLLM).tokens(" It will reopen in June.") == REOPENS


def test_in_floats_it_is_the_network_that_pytorch_runs(tmp_path, monkeypatch):
    language_model(SMOLLM).read([(START, CLOSED)])  # fetches it, before the cache moves
    monkeypatch.setattr("segue.pretrained.decoder.language_model.cache_folder", lambda: tmp_path)
    [read] = LanguageModel(SMOLLM, exact=True).read([(START, CLOSED, REOPENS)])
    assert read.log_probabilities == pytest.approx(LOG_PROBABILITIES, abs=1e-3)
    assert read.expected == pytest.approx(EXPECTED, abs=1e-3)
    next(tmp_path.glob("*.onnx")).unlink()  # half a gigabyte


def test_a_damaged_graph_is_built_again(tmp_path, monkeypatch):
    model = language_model(SMOLLM)
    [before], whole = model.read([(START, CLOSED)]), Path(model.session._model_path)
    for file in whole.parent.glob(f"{whole.name}*"):
        shutil.copy(file, tmp_path)
    with (tmp_path / whole.name).open("r+b") as graph:
        graph.seek(60_000_000)
        graph.write(bytes(1 << 16))
    monkeypatch.setattr("segue.pretrained.decoder.language_model.cache_folder", lambda: tmp_path)
    assert LanguageModel(SMOLLM).read([(START, CLOSED)])[0].to_bytes() == before.to_bytes()
    (tmp_path / whole.name).unlink()


def test_in_integers_it_stays_near():
    [read] = language_model(SMOLLM).read([(START, CLOSED, REOPENS)])
    assert np.abs(read.log_probabilities - LOG_PROBABILITIES).mean() < 0.35
    assert np.abs(read.expected - EXPECTED).mean() < 0.25


def test_a_shortlist_lifts_a_token_a_little_even_if_it_is_past_the_list():
    [whole], [short] = (language_model(SMOLLM, n).read([(START, CLOSED)]) for n in (None, 8192))
    assert max(CLOSED) > 8192
    lifts = short.log_probabilities - whole.log_probabilities
    assert lifts.min() > -0.5  # each graph rounds the last layer its own way
    assert 0 < np.median(lifts) < 0.7
    assert np.array_equal(short.states, whole.states)


segments = st.sampled_from([CLOSED, REOPENS, CLOSED[:1], REOPENS[:3], 4 * CLOSED + REOPENS])


@pytest.mark.parametrize("shortlist", [None, 8192])
@settings(max_examples=6)
@given(st.lists(st.lists(segments, min_size=1, max_size=4), min_size=2, max_size=6))
def test_a_reading_is_the_same_alone_in_a_batch_and_from_the_cache(shortlist, drawn):
    model, chains = language_model(SMOLLM, shortlist), [(START, *own) for own in drawn]
    model.forget()
    together = model.read(chains)
    for chain, read in zip(chains, together, strict=True):
        model.forget()
        model.read([chain[:-1]])
        assert model.read([chain])[0].to_bytes() == read.to_bytes()


def test_a_shared_beginning_is_read_once():
    model = language_model(SMOLLM)
    model.forget()
    before = model.tokens_read
    model.read([(START, CLOSED, REOPENS), (START, CLOSED, CLOSED), (START, CLOSED)])
    assert model.tokens_read - before == 1 + 3 * 7


def test_a_long_sentence_loses_its_middle():
    model = language_model(SMOLLM)
    clipped = model.clipped("The bridge" + " and" * 500 + " fell.")
    assert len(clipped) == MOST_TOKENS
    assert (clipped[:2], clipped[-2:]) == (CLOSED[:2], model.tokens(" fell."))
