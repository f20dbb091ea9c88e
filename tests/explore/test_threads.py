import itertools

import pytest

from kpc_core.threads import threaded


@pytest.mark.parametrize("count", [0, 1, 7, 100])
def test_results_are_those_of_map(count):
    assert list(threaded(str, range(count), threads=3, batch=7)) == list(map(str, range(count)))


def test_it_runs_only_a_little_ahead_of_its_reader():
    endless = itertools.count()
    assert next(threaded(str, endless, threads=2, batch=5)) == "0"
    assert next(endless) <= 15


def test_an_error_reaches_the_reader():
    with pytest.raises(ValueError, match="x"):
        list(threaded(int, "12x4", threads=2))
