import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from segue.core.errors import SegueError
from segue.learning import svmrank
from segue.learning.ranker import Query

FINITE = st.floats(-1e6, 1e6)


def test_a_data_file_and_its_predictions(tmp_path):
    path = tmp_path / "a.dat"
    path.write_text("# note\n3 qid:1 1:1 3:.5 # doc\r\n\n2 qid:1\n-1.5 qid:7 2:-2e0\n")
    first, second = queries = svmrank.read_data(path)
    assert first.vectors.tolist() == [[1, 0, 0.5], [0, 0, 0]]
    assert (first.targets.tolist(), second.targets.tolist()) == ([3, 2], [-1.5])
    for weights, expected in [([2, 1], [2, 0, -2]), ([2, 1, 4, 9], [4, 0, -2])]:
        svmrank.write_predictions(path, svmrank.predict(queries, np.array(weights)))
        assert svmrank.read_predictions(path).tolist() == expected


@pytest.mark.parametrize("name", ["a.dat", "a.dat.gz"])
@given(vectors=arrays(float, (4, 3), elements=FINITE), weights=arrays(float, 3, elements=FINITE))
def test_what_is_written_reads_back_exactly(tmp_path, name, vectors, weights):
    vectors[0, -1] = weights[-1] = 1  # the format drops trailing zeros
    queries = [Query(half, np.array([2.0, 1.0])) for half in np.split(vectors, 2)]
    svmrank.write_data(path := tmp_path / name, queries)
    assert np.vstack([q.vectors for q in svmrank.read_data(path)]).tolist() == vectors.tolist()
    svmrank.write_model(path, weights)
    assert svmrank.read_model(path).tolist() == weights.tolist()


def test_a_model_is_the_sum_of_its_support_vectors(tmp_path):
    svmrank.write_model(path := tmp_path / "model", np.array([1.0, 0, 2]))
    path.write_text(path.read_text() + "-0.5 qid:0 1:4 2:2 #\n")
    assert svmrank.read_model(path).tolist() == [-1, -1, 2]
    path.write_text(path.read_text().replace("0 # kernel type", "2 # kernel type"))
    with pytest.raises(SegueError, match="only a linear kernel"):
        svmrank.read_model(path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 1:1", "expected 'TARGET qid"),
        ("1 qid:1 1:1", "qids must not decrease"),
        ("1 qid:2.5 1:1", "whole number"),
        ("nan qid:2 1:1", "'nan' is not a number"),
        ("1 qid:2 2:1 1:1", "indices must rise"),
        ("1 qid:2 0:1", "indices must rise"),
        ("1 qid:2 999999999999:1", "at most 100000"),
        ("1 qid:2 1", "'' is not a number"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (path := tmp_path / "a.dat").write_text(f"1 qid:2 1:1\n{line}\n")
    with pytest.raises(SegueError, match=f"a.dat:2: .*{cause}"):
        svmrank.read_data(path)


def test_data_too_sparse_to_hold_is_refused(tmp_path):
    (path := tmp_path / "a.dat").write_text("1 qid:1 100000:1\n" * 3000)
    with pytest.raises(SegueError, match="over the limit"):
        svmrank.read_data(path)


@pytest.mark.parametrize("name", ["a", "a.gz"])
@settings(max_examples=100)
@given(
    place=st.integers(0, 999), damage=st.binary(max_size=3) | st.sampled_from([b":", b" ", b"\n"])
)
def test_any_damage_gives_numbers_or_a_clear_error(tmp_path, name, place, damage):
    path, vectors = tmp_path / name, np.arange(12.0).reshape(4, 3)
    for write, value, read in [
        (svmrank.write_data, [Query(vectors, vectors[:, 0])], svmrank.read_data),
        (svmrank.write_model, vectors[1], svmrank.read_model),
        (svmrank.write_predictions, vectors[1], svmrank.read_predictions),
    ]:
        write(path, value)
        at = place % len(data := path.read_bytes())
        path.write_bytes(data[:at] + damage + data[at + 1 :])
        try:
            read(path)
        except SegueError as error:
            assert str(error).startswith(str(path))
