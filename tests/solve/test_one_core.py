from contextlib import ExitStack

import numpy as np
from threadpoolctl import threadpool_limits

from kpc_core.arrays import unit
from kpc_core.solve import DefaultSolver
from kpc_core.solve.one_core import _pools, one_core


def threads():
    return {pool["num_threads"] for pool in _pools.select(user_api="blas").info()}


def test_the_limit_lasts_until_the_last_of_overlapping_solves_ends():
    with threadpool_limits(2, "blas"):
        first, second = ExitStack(), ExitStack()
        first.enter_context(one_core())
        second.enter_context(one_core())
        first.close()
        assert threads() == {1}
        second.close()
        assert threads() == {2}


def test_a_solution_is_the_same_to_the_bit_on_any_number_of_cores():
    images, concepts = np.split(unit(np.random.default_rng(0).normal(size=(4000, 512))), 2)
    images, concepts, found = images.astype("f"), concepts.astype("f"), []
    for cores in (1, 2):
        with threadpool_limits(cores, "blas"):
            solver = DefaultSolver(images, concepts)
            found.append(solver.solve(12, 1.0, concepts[:0], np.empty(0, int)).logits)
    assert np.array_equal(*found)
