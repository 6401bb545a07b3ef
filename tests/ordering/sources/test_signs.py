import numpy as np
import pytest

from segue.languages import ENGLISH
from segue.ordering.sources.alignment import align
from segue.ordering.sources.cluster import build_cluster
from segue.ordering.sources.precedence import fit_weights, precedence, shipped_weights
from segue.ordering.sources.signs import gather_signs
from segue.reading.record import source_documents
from tests.storm import REPORTS, SUMMARY, dated

TIMING = ("date", "elapsed time", "known by", "covered by", "words' first date")


def cluster_of(documents):
    return build_cluster(source_documents(documents), ENGLISH)


def evidence_for(summary, documents):
    cluster = cluster_of(documents)
    undecided = np.full((len(summary),) * 2, 0.5)
    return gather_signs(summary, cluster, align(summary, cluster), undecided)


def test_every_clue_is_antisymmetric_and_has_a_shipped_weight():
    evidence = evidence_for([*SUMMARY, "Xylophones.", ""], REPORTS)
    assert set(evidence) == set(shipped_weights(True)) == set(shipped_weights(False))
    for table in evidence.values():
        assert table == pytest.approx(-table.T)


def test_dates_count_by_rank_and_by_distance():
    documents = [
        {"date": "2024-01-01", "text": "Apples."},
        {"date": "2024-01-02", "text": "Bricks."},
        {"date": "2024-01-11", "text": "Clouds."},
    ]
    evidence = evidence_for(["Apples.", "Bricks.", "Clouds."], documents)
    assert evidence["elapsed time"][0] == pytest.approx([0, 0.1, 1])
    for name in set(TIMING) - {"elapsed time"}:
        assert evidence[name][0] == pytest.approx([0, 1 / 3, 2 / 3]), name


@pytest.mark.parametrize("date", [None, "2024-03-04"])
def test_missing_or_equal_dates_say_nothing(date):
    evidence = evidence_for(SUMMARY, dated(date, date, date))
    for name in (*TIMING, "first report's lead"):
        assert evidence[name] == pytest.approx(0), name


def test_precedence_counts_within_a_document_and_never_across_two():
    evidence = evidence_for(["Apples.", "Bricks.", "Clouds."], ["Bricks. Apples.", "Clouds."])
    for name in (
        "precedes",
        "precedes as an extract",
        "precedes closely",
        "covers what came before",
    ):
        assert evidence[name] == pytest.approx(np.array([[0, -1, 0], [1, 0, 0], [0, 0, 0]])), name


def test_an_encoder_aligns_a_sentence_that_shares_no_word():
    meanings = {"Doctors came.": 0, "Physicians arrived.": 0, "Rain fell.": 1}
    cluster, summary = (
        cluster_of(["Rain fell. Physicians arrived."]),
        ["Doctors came.", "Rain fell."],
    )
    assert not align(summary, cluster).similarity[0].any()
    aligned = align(summary, cluster, lambda texts: np.eye(2)[[meanings[t] for t in texts]])
    assert aligned.relative[0].tolist() == [0, 1]


def test_only_a_shortlist_is_encoded():
    seen = []

    def embed(texts):
        seen.extend(texts)
        return np.ones((len(texts), 2))

    filler = " ".join(f"Filler number {k} goes here." for k in range(500))
    align(["Rain fell."], cluster_of([filler + " Rain fell hard."]), embed)
    assert "Rain fell hard." in seen
    assert len(seen) < 20


def test_fitting_recovers_the_odds_and_few_examples_stay_near_the_start():
    example = {"clue": np.array([1, 1, 1, -1.0]), "silent": np.zeros(4)}
    start = {"clue": -1.0, "silent": 0.7}
    many, one = fit_weights([example] * 5000, start), fit_weights([example], start)
    assert many == pytest.approx({"clue": np.log(3), "silent": 0.7}, abs=0.02)
    assert -1 < one["clue"] < -0.8
    assert precedence({"clue": np.array([1.0])}, many) == pytest.approx(0.75, abs=0.01)
