"""The index: one SQLite file for all albums.

Vectors and thumbnails are filed under the digest of a file's bytes, so a moved or copied image is
never embedded again. They outlive a file that vanishes, since its drive may only be unplugged.
"""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from kpc_core.album.album import Album
from kpc_core.album.tasks import Item
from kpc_core.arrays import blocks
from kpc_core.database import database, read_vectors
from kpc_core.encoder import Model
from kpc_core.storage import cache_dir

VERSION = 1
PIXELS_VERSION = 1  # raise it when decoding, framing or rounding changes the vectors
NOT_AN_IMAGE = "-"  # in place of a problem
NO_TIME = np.iinfo(np.int64).min  # NaT
SCHEMA = """
CREATE TABLE IF NOT EXISTS albums (
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder BLOB UNIQUE, listing TEXT, opened REAL
);
CREATE TABLE IF NOT EXISTS files (
    album INTEGER, path BLOB, stamp INTEGER, digest TEXT, problem TEXT, bytes INTEGER,
    PRIMARY KEY (album, path)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS vectors (
    digest TEXT, recipe TEXT, width INTEGER, height INTEGER, taken INTEGER, vector BLOB,
    PRIMARY KEY (digest, recipe)
);
CREATE TABLE IF NOT EXISTS thumbnails (digest TEXT PRIMARY KEY, checksum INTEGER, jpeg BLOB)
"""


@dataclass(frozen=True)
class Entry:
    """An album in the index."""

    id: int
    listing: str  # the key of the listing that its files were last matched to
    images: int
    unread: int  # images without a digest
    passing: int  # problems that may have gone away

    @property
    def state(self) -> str:
        """Changes when its images do."""
        return f"{self.listing}-{self.images}"


def index_file() -> Path:
    return cache_dir("index") / f"index-{VERSION}.sqlite"


def recipe_of(model: Model) -> str:
    """Everything but the image that decides a vector."""
    return f"{model.key}-{model.precision}-{PIXELS_VERSION}"


@contextmanager
def open_store() -> Iterator["Store"]:
    with database(index_file(), SCHEMA) as db:
        yield Store(db)


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def find(self, folder: Path) -> Entry | None:
        query = "SELECT id, listing FROM albums WHERE folder = ?"
        found = self.db.execute(query, [os.fsencode(folder)]).fetchone()
        return found and self._entry(*found)

    def albums(self) -> Iterator[tuple[Path, int, int, datetime]]:
        """(folder, indexed images, their bytes, when opened), the latest first."""
        for folder, images, size, opened in self.db.execute(
            "SELECT folder, count(bytes), sum(bytes), opened FROM albums CROSS JOIN files "
            "ON album = id WHERE bytes > 0 GROUP BY id ORDER BY opened DESC"
        ):
            yield Path(os.fsdecode(folder)), images, size, datetime.fromtimestamp(opened)

    def touch(self, album: int) -> None:
        """On a full disk the album still opens."""
        with suppress(sqlite3.OperationalError), self.db:
            self.db.execute("UPDATE albums SET opened = ? WHERE id = ?", [time.time(), album])

    def forget(self, folder: Path) -> None:
        """Drop the album, then every image that is in no album, those of vanished files too."""
        with self.db:
            query = "DELETE FROM albums WHERE folder = ? RETURNING id"
            found = self.db.execute(query, [os.fsencode(folder)]).fetchall()
            self.db.executemany("DELETE FROM files WHERE album = ?", found)
        unused = "digest NOT IN (SELECT digest FROM files WHERE digest IS NOT NULL)"
        for table in ("vectors", "thumbnails"):
            rows = self.db.execute(f"SELECT rowid FROM {table} WHERE {unused}").fetchall()
            rows.sort(reverse=True)  # from the file's end, so that few pages have to move
            for block in blocks(len(rows), 1024):  # in steps, which need little free space
                with self.db:
                    self.db.executemany(f"DELETE FROM {table} WHERE rowid = ?", rows[block])
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def stamps(self, album: int) -> Iterator[tuple[str, int]]:
        rows = self.db.execute("SELECT path, stamp FROM files WHERE album = ?", [album])
        return ((os.fsdecode(path), stamp) for path, stamp in rows)

    def relist(
        self,
        folder: Path,
        key: str,
        gone: Iterable[str],
        new: Iterable[tuple[str, int, str | None]],
    ) -> Entry:
        """Drop files, and add others as (path, stamp, problem)."""
        with self.db:
            ((album,),) = self.db.execute(
                "INSERT INTO albums VALUES (NULL, ?1, ?2, ?3) ON CONFLICT (folder) "
                "DO UPDATE SET listing = ?2, opened = ?3 RETURNING id",
                [os.fsencode(folder), key, time.time()],
            )
            self.db.executemany(
                "DELETE FROM files WHERE album = ? AND path = ?",
                ((album, os.fsencode(path)) for path in gone),
            )
            self.db.executemany(
                "REPLACE INTO files VALUES (?, ?, ?, NULL, ?, 0)",
                ((album, os.fsencode(path), stamp, problem) for path, stamp, problem in new),
            )
        return self._entry(album, key)

    def waiting(self, album: int, recipe: str) -> list[str]:
        query = (
            "SELECT path FROM files WHERE album = ? AND problem IS NULL AND NOT EXISTS "
            "(SELECT 1 FROM vectors WHERE vectors.digest = files.digest AND recipe = ?)"
        )
        return [os.fsdecode(path) for (path,) in self.db.execute(query, [album, recipe])]

    def count_images(self, album: int) -> int:
        query = "SELECT count(*) FROM files WHERE album = ? AND problem IS NULL"
        return self.db.execute(query, [album]).fetchone()[0]

    def problems(self, album: int) -> tuple[tuple[tuple[str, str], ...], int]:
        """The skipped files with their reasons, and the number of files that are not images."""
        where, values = "FROM files WHERE album = ? AND problem", [album, NOT_AN_IMAGE]
        rows = self.db.execute(f"SELECT path, problem {where} != ? ORDER BY path", values)
        skipped = tuple((os.fsdecode(path), problem) for path, problem in rows)
        return skipped, self.db.execute(f"SELECT count(*) {where} = ?", values).fetchone()[0]

    def known(self, digests: Sequence[str], recipe: str) -> set[str]:
        """Those that have a vector. It reads the table's index alone."""
        query = (
            "SELECT digest FROM json_each(?) CROSS JOIN vectors ON digest = value AND recipe = ?"
        )
        return {digest for (digest,) in self.db.execute(query, [json.dumps(digests), recipe])}

    def vector(self, digest: str, recipe: str) -> bytes | None:
        query = "SELECT vector FROM vectors WHERE digest = ? AND recipe = ?"
        return next((vector for (vector,) in self.db.execute(query, [digest, recipe])), None)

    def vectors(self, digests: Sequence[str], recipe: str) -> sqlite3.Cursor:
        query = (
            "SELECT vector FROM json_each(?) CROSS JOIN vectors ON digest = value AND recipe = ?"
        )
        return self.db.execute(query, [json.dumps(digests), recipe])

    def add_vectors(self, recipe: str, items: Iterable[Item]) -> None:
        self.db.executemany(
            "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?, ?, ?)",
            ((item.digest, recipe, *item.size, item.taken, item.vector) for item in items),
        )

    def save(self, album: int, recipe: str, items: Sequence[Item]) -> None:
        """A passing problem loses its stamp, so that the file is tried again next time."""
        with self.db:
            self.add_vectors(recipe, (item for item in items if item.vector))
            self.db.executemany(
                "REPLACE INTO thumbnails VALUES (?, ?, ?)",
                ((i.digest, zlib.crc32(i.thumbnail), i.thumbnail) for i in items if i.vector),
            )
            self.db.executemany(
                "UPDATE files SET digest = ?1, problem = ?2, stamp = iif(?3, NULL, stamp), bytes = "
                "(SELECT length(jpeg) FROM thumbnails WHERE digest = ?1) + "
                "(SELECT sum(length(vector)) FROM vectors WHERE digest = ?1) "
                "WHERE album = ?4 AND path = ?5",
                (
                    (item.digest, item.problem or None, item.passing, album, os.fsencode(item.path))
                    for item in sorted(items, key=lambda item: item.path)  # as the table lies
                ),
            )

    def thumbnails(self, digests: Sequence[str]) -> dict[str, bytes]:
        """Those that are there and whole."""
        rows = self.db.execute(
            "SELECT digest, checksum, CAST(jpeg AS BLOB) FROM json_each(?) "
            "CROSS JOIN thumbnails ON digest = value",
            [json.dumps(digests)],
        )
        return {digest: jpeg for digest, check, jpeg in rows if zlib.crc32(jpeg or b"") == check}

    def load(self, album: int, folder: Path, model: Model) -> Album:
        total, (skipped, not_images) = self.count_images(album), self.problems(album)
        files = self.db.execute(
            "SELECT path, digest, vectors.rowid FROM files CROSS JOIN vectors USING (digest) "
            "WHERE album = ? AND recipe = ? AND problem IS NULL ORDER BY path",
            [album, recipe_of(model)],
        ).fetchall()
        # Vectors lie in the shuffled order of indexing. Read in that order, the disk never seeks.
        ids = np.fromiter((file[2] for file in files), np.int64)
        order = np.argsort(ids)
        rows = self.db.execute(
            "SELECT width, height, ifnull(taken, ?), vector FROM json_each(?) "
            "CROSS JOIN vectors ON vectors.rowid = value",
            [NO_TIME, json.dumps(ids[order].tolist())],
        )
        numbers = np.empty((len(files), 3), np.int64)
        return Album(
            folder,
            model,
            paths=tuple(os.fsdecode(file[0]) for file in files),
            digests=tuple(file[1] for file in files),
            vectors=read_vectors(rows, order, numbers),
            taken=numbers[:, 2].astype("datetime64[s]"),
            sizes=numbers[:, :2].astype(np.int32),
            skipped=skipped,
            not_images=not_images,
            waiting=total - len(files),
        )

    def _entry(self, album: int, listing: str) -> Entry:
        query = (
            "SELECT count(*), count(problem), count(ifnull(digest, problem)), count(stamp) "
            "FROM files WHERE album = ?"
        )
        files, problems, read, stamped = self.db.execute(query, [album]).fetchone()
        return Entry(album, listing, files - problems, files - read, files - stamped)
