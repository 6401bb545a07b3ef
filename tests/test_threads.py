import subprocess
import sys

import pytest

from segue.threads import in_threads

OVERLAPPING_CALLERS = """
import numpy
from threadpoolctl import threadpool_info, threadpool_limits
from segue.threads import one_blas_thread

threadpool_limits(2)
callers = one_blas_thread(), one_blas_thread()
for caller in callers:
    caller.__enter__()
for caller in callers:
    caller.__exit__(None, None, None)
    print(*{pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"})
"""


def test_the_blas_limit_is_lifted_by_whichever_caller_leaves_last():
    """In a process of its own, since the limit is shared with other tests' servers."""
    printed = subprocess.check_output([sys.executable, "-c", OVERLAPPING_CALLERS], text=True)
    assert printed.split() == ["1", "2"]


@pytest.mark.parametrize("threads", ["1", "3"])
def test_results_keep_their_order(monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    assert in_threads(abs, range(0, -50, -1)) == list(range(50))
    assert in_threads(abs, []) == []
