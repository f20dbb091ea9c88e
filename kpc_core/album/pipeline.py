"""Keep workers busy with an album's files, and survive a file that crashes or hangs them."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from kpc_core.album import tasks
from kpc_core.album.tasks import Item
from kpc_core.encoder import Model
from kpc_core.progress import Progress, Report
from kpc_core.workers import POLL_SECONDS, Worker, WorkerStopped

T = TypeVar("T")

PATIENCE = 60.0  # seconds
DIGEST_BATCH = 16
MOST_BLAMELESS_STOPS = 3  # with no file at fault


class Engine(Protocol):
    """Where tasks run: a `Worker`, or a cluster."""

    @property
    def threads(self) -> int: ...
    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]: ...
    def call(self, function: Callable[..., T], *args: Any, progress: Report | None) -> T: ...
    def close(self) -> None: ...


class Pipeline:
    """Each file is hashed, and then decoded and embedded only if its content is not `known`."""

    def __init__(
        self, folder: Path, model: Model, known: Callable[[list[str]], set[str]], progress: Report
    ) -> None:
        self._folder, self._model, self._known, self._progress = folder, model, known, progress
        self._unread: deque[str] = deque()
        self._new: deque[Item] = deque()
        self._running: dict[Future[list[Item]], tuple[list[Item], float]] = {}
        self._stops = 0

    def run(self, paths: Sequence[str], start: Callable[[], Engine]) -> Generator[list[Item]]:
        """Yields the files that are finished, if any, several times a second."""
        self._unread.extend(paths)
        while self._unread or self._new:
            engine = start()
            try:
                yield from self._feed(engine)
            except WorkerStopped:
                engine.close()
                yield self._find_culprits()
            finally:
                engine.close()

    def _feed(self, engine: Engine) -> Iterator[list[Item]]:
        batch = 0  # the model is loaded when a file needs it, and none of a moved album does
        heard = time.monotonic()
        while self._unread or self._new or self._running:
            if self._new and not batch:
                batch = engine.call(tasks.load_model, self._model, progress=self._progress)
            while len(self._running) < 2 * engine.threads and self._submit(engine, batch):
                pass
            done = wait(self._running, POLL_SECONDS, FIRST_COMPLETED).done
            yield from map(self._collect, done)
            yield []
            if done:
                heard = time.monotonic()
            if self._hangs(heard):
                raise WorkerStopped

    def _hangs(self, heard: float) -> bool:
        """Nothing has finished for long, or one task has been overtaken for much longer."""
        now, patience = time.monotonic(), PATIENCE * 4**self._stops
        starts = [start for future, (_, start) in self._running.items() if not future.done()]
        if not starts:
            return False
        stalled = len(starts) == len(self._running) and now - max(heard, *starts) > patience
        return stalled or now - min(starts) > 10 * patience

    def _submit(self, engine: Engine, batch: int) -> bool:
        if self._new and (len(self._new) >= batch or not self._unread):
            items = _take(self._new, batch)
            future = engine.submit(tasks.embed_files, self._folder, items, self._model)
        elif self._unread:
            items = [Item(path) for path in _take(self._unread, DIGEST_BATCH)]
            future = engine.submit(tasks.digest_files, self._folder, items)
        else:
            return False
        self._running[future] = items, time.monotonic()
        return True

    def _collect(self, future: Future[list[Item]]) -> list[Item]:
        finished, items = [], future.result()
        known = self._known([item.digest for item in items])
        for item in items:
            if item.vector or item.problem or item.digest in known:
                finished.append(item)
            else:
                self._new.append(item)
        del self._running[future]
        return finished

    def _find_culprits(self) -> list[Item]:
        """Try each file that was under way in a process by itself, and queue the others again."""
        suspects = [item for items, _ in self._running.values() for item in items]
        self._running.clear()
        culprits = []
        while suspects:
            with Worker() as worker:
                worker.call(tasks.render, Path(os.devnull), False)  # it works on a harmless file
                while suspects and worker.alive:
                    item = suspects.pop()
                    if problem := self._try_alone(worker, item):
                        culprits.append(replace(item, problem=problem))
                        worker.close()
                    else:
                        self._unread.appendleft(item.path)
        self._stops = 0 if culprits else self._stops + 1
        if self._stops >= MOST_BLAMELESS_STOPS:
            raise WorkerStopped
        return culprits

    def _try_alone(self, worker: Worker, item: Item) -> str | None:
        trial = worker.submit(tasks.render, self._folder / item.path, False)
        deadline = time.monotonic() + PATIENCE
        while not wait([trial], POLL_SECONDS).done:
            self._progress(Progress("Looking for a file that stopped its decoder"))
            if time.monotonic() > deadline:
                return f"decoding it took more than {PATIENCE:.0f} seconds"
        return "it crashes its decoder" if trial.exception() else None


def _take(queue: deque[T], count: int) -> list[T]:
    return [queue.popleft() for _ in range(min(count, len(queue)))]
