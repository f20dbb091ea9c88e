"""Bring the index up to date with a folder."""

import random
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from kpc_core.album import formats
from kpc_core.album.cluster import Cluster
from kpc_core.album.paths import clean_path, display_path, folder_key
from kpc_core.album.pipeline import Engine, Pipeline
from kpc_core.album.scan import REPORT_EVERY, Listing, check_count, scan
from kpc_core.album.snapshot import snapshot_file
from kpc_core.album.store import NOT_AN_IMAGE, Entry, Store, open_store, recipe_of
from kpc_core.album.tasks import Item
from kpc_core.database import rebuilding
from kpc_core.encoder import Model
from kpc_core.errors import KpcError
from kpc_core.progress import Meter, Progress, Report, ignore
from kpc_core.storage import cache_dir
from kpc_core.workers import POLL_SECONDS, Worker, core_count

INDEXING = "Indexing"
WAITING = "Waiting for another process that is indexing this album"
SAVE_SECONDS = 0.5


@dataclass(frozen=True)
class Indexed:
    images: int
    embedded: int  # in this run
    skipped: tuple[tuple[str, str], ...]  # (path, reason)
    not_images: int


@rebuilding
def update_index(
    folder: str | Path,
    model: Model = Model(),
    *,
    progress: Report | None = None,
    scheduler: str | None = None,
    retry: bool = False,
) -> Indexed:
    """Index what is new or changed, and with `retry` what was skipped. Holds no vectors.

    scheduler: the address of a Dask cluster to embed on.
    """
    folder, report, recipe = clean_path(folder), progress or ignore, recipe_of(model)

    def engine() -> Engine:
        return Cluster(scheduler, folder) if scheduler else Worker(core_count())

    with _turn(folder, recipe, report), open_store() as store:
        listing, entry = scan(folder, report), store.find(folder)
        if entry and not retry and _is_settled(entry, listing, folder, model):
            store.touch(entry.id)
            return Indexed(entry.images, 0, *store.problems(entry.id))
        entry = _relist(store, folder, listing, retry, report)
        del listing
        check_count(entry.images, display_path(folder))
        album, waiting = entry.id, store.waiting(entry.id, recipe)
        random.Random(0).shuffle(waiting)  # so that any part is a fair sample of the whole
        pipeline = Pipeline(folder, model, partial(store.known, recipe=recipe), report)
        meter = Meter(INDEXING, entry.images, "images")
        done, embedded = entry.images - len(waiting), 0
        with closing(pipeline.run(waiting, engine)) as results:
            for items in _gathered(results):
                store.save(album, recipe, items)
                done += len(items)
                embedded += sum(bool(item.vector) for item in items)
                report(meter.at(done))
        if not store.find(folder):
            raise cleared()
        indexed = Indexed(store.count_images(album), embedded, *store.problems(album))
    if not indexed.images:
        raise _no_images(folder, indexed)
    return indexed


def cleared() -> KpcError:
    return KpcError("The album's cache was cleared while it was being indexed; open it again.")


@contextmanager
def _turn(folder: Path, recipe: str, progress: Report) -> Iterator[None]:
    """Two processes would agree without this lock, but each would do all the work."""
    lock = FileLock(cache_dir("index", "locks") / f"{folder_key(folder)}-{recipe}")
    while not lock.is_locked:
        try:
            lock.acquire(POLL_SECONDS)
        except Timeout:
            progress(Progress(WAITING))
    try:
        yield
    finally:
        lock.release()


def _is_settled(entry: Entry, listing: Listing, folder: Path, model: Model) -> bool:
    """A large album that has not changed since its snapshot needs no look at each row."""
    unchanged = entry.listing == listing.key and not (entry.unread or entry.passing)
    return unchanged and snapshot_file(folder, model, entry.state).exists()


def _relist(store: Store, folder: Path, listing: Listing, retry: bool, progress: Report) -> Entry:
    """Match the album's rows to the listing."""
    if not listing.stamps:  # perhaps the mount point of an unplugged drive: keep its rows
        raise _no_images(folder, Indexed(0, 0, (), 0))
    entry = store.find(folder)
    changed, gone = dict(listing.stamps), []
    if entry:
        again = dict(store.problems(entry.id)[0] if retry else ())
        for path, stamp in store.stamps(entry.id):
            if path not in changed:
                gone.append(path)
            elif changed[path] == stamp and path not in again:
                del changed[path]
    problems, meter = {}, Meter("Sorting out files", len(changed), "files")
    for number, path in enumerate(changed, 1):
        if problem := _problem(folder, path, listing):
            problems[path] = problem
        if number % REPORT_EVERY == 0:
            progress(meter.at(number))
    new = ((path, stamp, problems.get(path)) for path, stamp in changed.items())
    if entry and entry.listing == listing.key and not (changed or gone):
        store.touch(entry.id)
        return entry
    return store.relist(folder, listing.key, gone, new)


def _problem(folder: Path, path: str, listing: Listing) -> str | None:
    """A file without an image's extension counts as an image if it starts like one."""
    extension = formats.extension(path)
    if extension in formats.IMAGES or path.endswith("/"):
        return listing.problems.get(path)
    if path in listing.problems or extension in formats.VIDEOS | formats.PREVIEWS:
        return NOT_AN_IMAGE
    try:
        with (folder / path).open("rb") as file:
            return None if formats.SIGNATURE.match(file.read(16)) else NOT_AN_IMAGE
    except OSError:
        return NOT_AN_IMAGE


def _gathered(results: Iterator[list[Item]]) -> Iterator[list[Item]]:
    """The same items in fewer lists, each worth a transaction."""
    items: list[Item] = []
    due = time.monotonic() + SAVE_SECONDS
    for finished in results:
        items += finished
        if time.monotonic() >= due:
            yield items
            items, due = [], time.monotonic() + SAVE_SECONDS
    if items:
        yield items


def _no_images(folder: Path, found: Indexed) -> KpcError:
    if found.skipped:
        path, reason = found.skipped[0]
        return KpcError(
            f"No image in {display_path(folder)} can be used ({display_path(path)!r} was skipped "
            f"because {reason}); choose another folder."
        )
    return KpcError(
        f"There are no images in {display_path(folder)}; choose a folder that holds photos, or "
        "check that its drive is connected."
    )
