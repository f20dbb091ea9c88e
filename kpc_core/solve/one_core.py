"""Hold numpy's matrix products to one core while a solver runs.

The solvers make hundreds of small products, which gain a fifth from a second core. But BLAS threads
spin while they wait for each other, so whenever a browser or another solve takes one's core, a
tenth of a second becomes several. And the number of threads changes the rounding, which can tip a
solver into other groups.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np  # noqa: F401 (the controller knows only the libraries that are loaded)
from threadpoolctl import ThreadpoolController

_pools = ThreadpoolController()
_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_core() -> Iterator[None]:
    """Also a decorator. The limit is the whole process's, so the last thread to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_pools.limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
