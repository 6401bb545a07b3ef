import numpy  # noqa: F401  (loads a BLAS)
import pytest
from threadpoolctl import threadpool_limits

from segue.threads import _BlasLimit, _pools, in_threads


def blas_threads():
    return {pool["num_threads"] for pool in _pools().select(user_api="blas").info()}


def test_the_blas_limit_is_lifted_by_whichever_caller_leaves_last():
    with threadpool_limits(2):
        limit = _BlasLimit()  # the shared one may be held by a server of another test
        first, second = limit.held(), limit.held()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}


@pytest.mark.parametrize("threads", ["1", "3"])
def test_results_keep_their_order(monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    assert in_threads(abs, range(0, -50, -1)) == list(range(50))
    assert in_threads(abs, []) == []
