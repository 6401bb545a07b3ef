import math

import pytest
from datasets import Dataset
from datasets.fingerprint import Hasher

import segue
from segue.core.errors import SetupError
from segue.integrations.columns import Scorer
from segue.models.fast.training import TrainingText
from tests import texts
from tests.batch import corpus


@pytest.fixture(scope="module")
def model():
    return segue.load("fast")


@pytest.mark.parametrize("num_proc", [None, 2])
def test_map_adds_scores_even_if_the_first_batch_has_none(model, num_proc):
    given = [None, "Alone.", *(row["text"] for row in corpus.records(10))]
    scored = Dataset.from_dict({"text": given}).map(
        Scorer("fast"), batched=True, batch_size=2, num_proc=num_proc
    )[:]
    assert scored["text"] == given
    assert all(map(math.isnan, scored["coherence"][:2]))
    expected = [model.score(text).score for text in given[2:]]
    assert scored["coherence"][2:] == pytest.approx(expected, abs=1e-6)
    reasons = ["the text is empty", "one sentence has no links to judge"]
    assert scored["coherence_reason"] == reasons + [""] * 10


def test_a_column_may_hold_lists_of_sentences(model):
    scorer = Scorer(model, column="story", name="flow")
    scored = Dataset.from_dict({"story": texts.ALL}).map(scorer, batched=True)[:]
    assert scored["flow"] == pytest.approx([model.score(text).score for text in texts.ALL])


def test_misuse_is_named(model):
    data = Dataset.from_dict({"body": ["One. Two."]})
    with pytest.raises(SetupError, match="no column 'text' among 'body'"):
        data.map(Scorer(model), batched=True)
    with pytest.raises(TypeError, match="batched=True"):
        data.map(Scorer(model, column="body"))


def test_a_model_trained_again_in_its_folder_gets_a_new_cache_key(model, tmp_path):
    model.save(tmp_path / "mine")
    before = Hasher.hash(Scorer(tmp_path / "mine"))
    assert Hasher.hash(Scorer(tmp_path / "mine")) == before
    segue.Model(model.scorer.trained([TrainingText(texts.BEES)], steps=1, pace=1, seed=0)).save(
        tmp_path / "mine"
    )
    assert Hasher.hash(Scorer(tmp_path / "mine")) != before


@pytest.mark.parametrize("streaming", [False, True])
def test_removed_columns_stay_removed(model, streaming):
    data = Dataset.from_dict({"text": [" ".join(texts.BEES)], "site": ["a"], "year": [2020]})
    data = data.to_iterable_dataset() if streaming else data
    [row] = data.map(Scorer(model), batched=True, remove_columns=["text", "site"])
    expected = pytest.approx(model.score(texts.BEES).score)
    assert row == {"year": 2020, "coherence": expected, "coherence_reason": ""}
