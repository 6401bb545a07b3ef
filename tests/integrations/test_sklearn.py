import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from segue.integrations.sklearn import GridFeatures, Ranker
from tests import texts


def test_features_are_the_shares_of_transitions():
    features = GridFeatures(length=2, salience=0)
    [vector] = features.fit_transform([["The dog chased the cat.", "The cat climbed a tree."]])
    named = dict(zip(features.get_feature_names_out(), vector, strict=True))
    shares = {name: share for name, share in named.items() if abs(share) > 1e-12}
    assert shares == pytest.approx({"S-": 1 / 3, "OS": 1 / 3, "-O": 1 / 3})


@pytest.mark.parametrize("options", [{}, {"syntax": False, "length": 4}])
def test_texts_too_short_for_a_transition_give_zeros(options):
    features = clone(GridFeatures(**options))
    vectors = features.transform(["", "One sentence.", "Run. Stop. Go away."])
    assert vectors.shape == (3, len(features.get_feature_names_out()))
    assert not vectors[:2].any()
    assert np.isfinite(vectors).all()
    with pytest.raises(TypeError, match="list of texts"):
        features.transform("One text. Not a list.")


def test_a_pipeline_learns_to_rank_originals_first():
    given = [order for text in texts.ALL for order in (text, text[1::2] + text[::2], text[::-1])]
    targets, qid = [1, 0, 0] * 4, np.repeat(range(4), 3)
    pipeline = make_pipeline(GridFeatures(), Ranker()).fit(given, targets, ranker__qid=qid)
    assert pipeline.predict(given).reshape(4, 3).argmax(axis=1).tolist() == [0] * 4


def test_rows_are_compared_only_within_their_query():
    # Across the two queries, higher values have lower targets.
    vectors, targets, qid = [[0], [10], [1], [11]], [2, 0, 3, 1], ["a", "b", "a", "b"]
    ranker = Ranker().fit(vectors, targets, qid)
    assert ranker.coef_ == pytest.approx([1], abs=0.01)
    assert ranker.score(vectors, targets, qid) == 1
    assert ranker.score(vectors, targets, [0] * 4) == pytest.approx(2 / 6)
    assert ranker.score([[1], [1]], [0, 1], [0, 0]) == 0
    assert ranker.score([[1], [0], [2]], [1, 0, 0], [0] * 3, sample_weight=[2, 3, 1]) == 6 / 8
    with pytest.raises(ValueError, match="enable_metadata_routing"):
        ranker.score(vectors, targets)


def test_the_ranker_passes_the_estimator_checks():
    check_estimator(Ranker(), on_skip=None)


@pytest.mark.parametrize("in_pipeline", [False, True])
def test_cross_validation_routes_qid_to_fitting_and_scoring(in_pipeline):
    # Within a query the higher value is better. Across queries it is worse.
    qid = np.repeat(range(4), 2)
    vectors, targets = (10 * qid + [0, 1] * 4)[:, None], -10 * qid + [0, 1] * 4
    estimator = make_pipeline(StandardScaler(), Ranker()) if in_pipeline else Ranker()
    with config_context(enable_metadata_routing=True):
        params = {"qid": qid, "groups": qid}
        scores = cross_val_score(estimator, vectors, targets, cv=GroupKFold(2), params=params)
    assert scores.tolist() == [1, 1]
