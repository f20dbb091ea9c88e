"""A summary with its vectors and map positions, for Embedding Atlas and other data tools."""

import json
import os
import sys
from contextlib import suppress
from functools import cache
from typing import BinaryIO

import numpy as np

from kpc_core.album import display_path, thumbnails
from kpc_core.arrays import Floats
from kpc_core.export.groups import image_columns
from kpc_core.summary import Summary
from kpc_core.threads import threaded

PARQUET_FORMAT = 1
MOST_PICTURES = 100_000
_CHUNK = 1_024


def write_parquet(summary: Summary, positions: Floats, file: BinaryIO) -> None:
    """One row an image: a thumbnail, `image`, the CSV's columns, `taken`, `x`, `y` and `vector`.

    positions: (n, 2), NaN for an image that is not on the map. Past MOST_PICTURES images there
    are no thumbnails. Written in chunks, so the vectors are never copied whole.
    """
    import pyarrow as pa
    import pyarrow.parquet as pq

    album = summary.album
    about = {"format": PARQUET_FORMAT, "model": album.model.name, "settings": summary.settings}

    def chunk(start: int) -> pa.Table:
        rows = np.arange(start, min(start + _CHUNK, len(album)))
        columns = image_columns(summary, rows)
        for name in ("path", "name", "concept", "runner_up"):
            columns[name] = pa.array(map(cache(display_path), columns[name]), pa.string())
        vectors = album.vectors[rows]
        columns |= {
            "taken": pa.array(album.taken[rows].astype("M8[ms]"), from_pandas=True),
            "x": pa.array(positions[rows, 0], from_pandas=True),
            "y": pa.array(positions[rows, 1], from_pandas=True),
            "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]),
        }
        if album.has_pictures and len(album) <= MOST_PICTURES:
            columns = {"image": pa.array(thumbnails(album, rows), pa.binary())} | columns
        return pa.table(columns, metadata={"kpc": json.dumps(about, default=str)})

    first = chunk(0)
    with pq.ParquetWriter(file, first.schema, use_dictionary=["name", "concept"]) as writer:
        writer.write_table(first)
        for table in threaded(chunk, range(_CHUNK, len(album), _CHUNK), threads=1):
            writer.write_table(table)
            _start_flushing(file)


def _start_flushing(file: BinaryIO) -> None:
    """Where it can, the disk works meanwhile, and the file does not pile up in memory."""
    if sys.platform == "linux":
        with suppress(OSError):  # a pipe or a buffer
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
