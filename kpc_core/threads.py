"""Overlap work that runs outside Python, such as decoding, SQLite and writing."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")


def threaded(
    function: Callable[[S], T], items: Iterable[S], *, threads: int, batch: int = 1
) -> Iterator[T]:
    """As `map`. Unlike a pool's, it runs only a few batches ahead of its reader."""
    waiting = iter(items)
    running: deque[Future[list[T]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        while some := list(itertools.islice(waiting, batch)):
            running.append(pool.submit(list, map(function, some)))
            if len(running) > threads:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()
