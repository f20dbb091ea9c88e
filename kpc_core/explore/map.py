"""An album on a plane, with alike images close together."""

import contextlib
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kpc_core.album import Album, album_cache
from kpc_core.arrays import Floats, Ints, sample_rows
from kpc_core.explore.map_worker import lay_out
from kpc_core.storage import replacing
from kpc_core.workers import Worker

FORMAT = 1
MOST_POINTS = 100_000  # a larger album is mapped by a sample
FEWEST_FOR_UMAP = 30
COMPONENTS = 64  # that UMAP is given
PCA_SAMPLE = 5_000


@dataclass(frozen=True, eq=False)
class AlbumMap:
    positions: Floats  # (n, 2); NaN for images outside the sample
    method: str  # "umap" or "pca"

    @property
    def rows(self) -> Ints:
        """The images that are on the map."""
        return np.flatnonzero(~np.isnan(self.positions[:, 0]))


def album_map(album: Album) -> AlbumMap:
    """UMAP, computed once for each state of an album. A very small album gets PCA."""
    if len(album) < FEWEST_FOR_UMAP:
        return quick_map(album)
    if saved := saved_map(album):
        return saved
    rows = sample_rows(len(album), MOST_POINTS)
    with Worker() as worker:
        positions = _spread(album, rows, worker.call(lay_out, _project(album, rows, COMPONENTS)))
    with contextlib.suppress(OSError), replacing(_file(album)) as draft:  # a full disk: no matter
        np.savez(draft, version=FORMAT, fingerprint=album.fingerprint, positions=positions)
    return AlbumMap(positions, "umap")


def quick_map(album: Album) -> AlbumMap:
    """The first two principal components: what to show until UMAP is ready."""
    rows = sample_rows(len(album), MOST_POINTS)
    return AlbumMap(_spread(album, rows, _project(album, rows, 2)), "pca")


def saved_map(album: Album) -> AlbumMap | None:
    """None also when the file is damaged or is of another state of the album."""
    damage = (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile)
    with contextlib.suppress(*damage), _file(album).open("rb") as file, np.load(file) as saved:
        if saved["version"] == FORMAT and saved["fingerprint"] == album.fingerprint:
            return AlbumMap(saved["positions"], "umap")
    return None


def label_spots(positions: Floats, labels: Ints) -> dict[int, tuple[float, float]]:
    """Where to write each label: on its densest spot, since a mean can fall between two islands."""
    spots = {}
    for label in np.unique(labels).tolist():
        own = positions[labels == label]
        own = own[sample_rows(len(own), 200)]
        across, up = (np.subtract.outer(axis, axis) for axis in own.T)
        reaches = np.sort(across**2 + up**2)[:, len(own) * 3 // 10]
        x, y = own[reaches.argmin()].tolist()
        spots[label] = x, y
    return spots


def _project(album: Album, rows: Ints, components: int) -> Floats:
    """(len(rows), components) coordinates along the album's main axes."""
    sample = album.vectors[sample_rows(len(album), PCA_SAMPLE)]
    centre = sample.mean(0)
    _, axes = np.linalg.eigh((sample - centre).T @ (sample - centre))
    axes = axes[:, ::-1][:, :components]
    axes = axes * np.sign(axes.sum(0))  # so that the map does not flip as an album grows
    blocks = np.array_split(rows, len(rows) // PCA_SAMPLE + 1)
    return np.concatenate([(album.vectors[block] - centre) @ axes for block in blocks])


def _spread(album: Album, rows: Ints, points: Floats) -> Floats:
    positions = np.full((len(album), 2), np.nan, np.float32)
    positions[rows] = points
    return positions


def _file(album: Album) -> Path:
    return album_cache(album.folder) / f"map-{album.model.key}.npz"
