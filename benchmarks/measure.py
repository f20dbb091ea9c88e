"""What the timed benchmarks share: a clock, a gauge of memory and a scratch cache."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Self, TypeVar
from unittest.mock import patch

import numpy as np
import psutil

T = TypeVar("T")
KPC = "import sys; from kpc_core.cli import main; sys.exit(main())"
FEWEST_ROUNDS, MOST_ROUNDS, ENOUGH_SECONDS = 3, 5, 5
SWEPT_BYTES = 2**28


class Cost(NamedTuple):
    seconds: float
    megabytes: float


Albums = dict[int, Path]  # by size; each has its own cache beside it
Timings = Iterator[tuple[str, dict[int, Cost]]]  # a feature, and its cost by size


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


class Gauge:
    """Reads the resident memory of another process and of its workers, every 20 ms."""

    def __init__(self, pid: int) -> None:
        self._family, self._peak = [psutil.Process(pid)], 0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def peak(self) -> float:
        """The most megabytes since the last call."""
        peak, self._peak = max(self._peak, self._now()), 0
        return peak / 1e6

    def _watch(self) -> None:
        readings = 0
        while not self._stop.wait(0.02):
            if (readings := readings + 1) % 10 == 0:  # far dearer than a reading
                with contextlib.suppress(psutil.Error):
                    self._family[1:] = self._family[0].children(recursive=True)
            now = self._now()
            self._peak = max(self._peak, now)

    def _now(self) -> int:
        total = 0
        for member in list(self._family):
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
        return total


def run_kpc(*arguments: object) -> Cost:
    """Of one command, from the start of Python to its end."""
    command, start = [sys.executable, "-c", KPC, *map(str, arguments)], time.perf_counter()
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process,
        Gauge(process.pid) as gauge,
    ):
        errors = process.communicate()[1]
        cost = Cost(time.perf_counter() - start, gauge.peak())
    if process.returncode:
        raise RuntimeError(f"kpc {arguments[0]} failed: {errors.decode()}")
    return cost


def cache_in(scratch: Path) -> contextlib.AbstractContextManager[object]:
    """Meanwhile the cache and the data are in `scratch`. The model's download is kept."""
    return patch.dict(os.environ, KPC_CACHE_DIR=f"{scratch}/cache", KPC_DATA_DIR=f"{scratch}/data")


@contextlib.contextmanager
def empty_cache() -> Iterator[Path]:
    """Yields a scratch folder that holds the cache and the data."""
    with tempfile.TemporaryDirectory() as scratch, cache_in(Path(scratch)):
        yield Path(scratch)


def in_turns(run: Callable[[Path], Cost], albums: Albums, *, once: bool = False) -> dict[int, Cost]:
    """By size, the median time and the most memory. Sizes take turns, since a machine drifts."""
    costs: dict[int, list[Cost]] = {size: [] for size in albums}
    for rounds in range(1, 2 if once else MOST_ROUNDS + 1):
        for size, album in albums.items():
            _settle()
            with cache_in(album.parent):
                costs[size].append(run(album))
        spent = sum(cost.seconds for each in costs.values() for cost in each)
        if rounds >= FEWEST_ROUNDS and spent > ENOUGH_SECONDS:
            break
    return {
        size: Cost(statistics.median(c.seconds for c in each), max(c.megabytes for c in each))
        for size, each in costs.items()
    }


def _settle() -> None:
    """Leave nothing of the last run waiting for the disk, or in any core's cache."""
    os.sync()
    cores = os.cpu_count() or 1
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(np.sum, [np.ones(SWEPT_BYTES // 8)] * cores))


def duration(seconds: float) -> str:
    """To two or three figures."""
    value, unit = (seconds * 1000, "ms") if seconds < 1 else (seconds, "s")
    return f"{value:.{int(value < 10)}f} {unit}"
