import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from segue.learning.corruptions import DAMAGES, Pool, corrupt


@given(st.integers(2, 12), st.booleans(), st.integers(0, 999))
def test_corruptions_are_distinct_and_rank_below_the_original(n, whole, seed):
    pool = Pool(n, [n + 1], {n: 0}, opens=whole, closes=whole)
    original, *damaged = corrupt(pool, np.random.default_rng(seed))
    assert (original.order, original.rank) == (tuple(range(n)), 0)
    assert len({original.order, *(c.order for c in damaged)}) == len(damaged) + 1
    assert all(c.rank > 0 and len(c.order) >= 2 and max(c.order) <= n + 1 for c in damaged)
    assert whole or not {"missing opening", "cut-off end"} & {c.kind for c in damaged}


def test_each_kind_does_what_it_says():
    drawn = {c.kind: c for c in corrupt(Pool(6, [7], {6: 2}), np.random.default_rng(0))}
    assert set(DAMAGES) < set(drawn)
    assert drawn["missing opening"].order == (1, 2, 3, 4, 5)
    assert drawn["cut-off end"].order == (0, 1, 2, 3, 4)
    assert drawn["near repeat"].order.index(6) > drawn["near repeat"].order.index(2)
    assert [i for i in drawn["intruder"].order if i != 7] == list(range(6))
    assert drawn["near swap"].rank < drawn["moved block"].rank < drawn["shuffle"].rank
