"""What a worker does with files, on this machine or in a cluster."""

import hashlib
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kpc_core.album.formats import Unreadable, cannot_read
from kpc_core.album.scan import stamp_of
from kpc_core.arrays import Floats
from kpc_core.encoder import Model
from kpc_core.errors import KpcError

THUMBNAIL_SIDE = 256
LARGE_SIDE = 1600
# How far above the model's input a decoder's cheap shrinking must stop.
MARGINS = {"auto": 1.5, "float": 16}


@dataclass(frozen=True)
class Item:
    """One file on its way into the index."""

    path: str
    stamp: int = 0  # when the digest was taken
    digest: str = ""
    problem: str = ""
    passing: bool = False  # the problem lies outside the file's bytes, and may go away
    size: tuple[int, int] = (0, 0)
    taken: int | None = None
    thumbnail: bytes = b""
    vector: bytes = b""


def load_model(model: Model) -> int:
    """Returns the number of images that the model likes in a batch."""
    from kpc_core.encoder.loading import image_encoder

    return image_encoder(model).batch


def digest_files(folder: Path, items: Sequence[Item]) -> list[Item]:
    return [_digested(folder, item) for item in items]


def embed_files(folder: Path, items: Sequence[Item], model: Model) -> list[Item]:
    from kpc_core.album.decode import decode, thumbnail
    from kpc_core.encoder.loading import image_encoder

    encoder = image_encoder(model)
    done, failed, pixels = [], [], []
    for item in items:
        try:
            with (folder / item.path).open("rb") as file:
                found = decode(file, item.path, _least(model))
            # Otherwise this vector would be stored under the digest of other bytes.
            if stamp_of((folder / item.path).stat()) != item.stamp:
                failed.append(replace(item, problem="it changed while being read", passing=True))
                continue
        except Unreadable as error:
            failed.append(replace(item, problem=str(error)))
        except OSError as error:
            failed.append(replace(item, problem=cannot_read(error), passing=True))
        else:
            pixels.append(encoder.framing(found.image))
            jpeg = thumbnail(found.image, THUMBNAIL_SIDE)
            done.append(replace(item, size=found.size, taken=found.taken, thumbnail=jpeg))
    vectors = encoder(pixels) if pixels else np.empty(0)
    return failed + [replace(i, vector=v.tobytes()) for i, v in zip(done, vectors, strict=True)]


def embed_bytes(files: Sequence[bytes], name: str, model: Model) -> Floats:
    from kpc_core.album.decode import decode
    from kpc_core.encoder.loading import image_encoder

    encoder = image_encoder(model)
    try:
        images = [decode(io.BytesIO(file), name, _least(model)).image for file in files]
    except Unreadable as error:
        raise KpcError(f"That picture cannot be used because {error}; choose another.") from error
    return encoder([encoder.framing(image) for image in images])


def render(file: Path, large: bool) -> bytes | None:
    """A JPEG to show, or None for a file that cannot be read."""
    from kpc_core.album.decode import as_jpeg, decode, thumbnail

    try:
        with file.open("rb") as opened:
            image = decode(opened, file.name, LARGE_SIDE * 3 // 4 if large else 336).image
    except (Unreadable, OSError):
        return None
    return as_jpeg(image, LARGE_SIDE, quality=88) if large else thumbnail(image, THUMBNAIL_SIDE)


def _least(model: Model) -> int:
    from kpc_core.encoder.loading import image_encoder

    framing = image_encoder(model).framing
    return round(max(framing.width, framing.height) * MARGINS[model.precision])


def _digested(folder: Path, item: Item) -> Item:
    digest = hashlib.sha256()
    try:
        # On a small file, Path objects and file_digest's buffer would cost more than the hash.
        with open(path := os.path.join(folder, item.path), "rb", buffering=0) as file:  # noqa: PTH118, PTH123
            stamp = stamp_of(os.stat(path))  # noqa: PTH116
            while part := file.read(2**18):
                digest.update(part)
    except OSError as error:
        return replace(item, problem=cannot_read(error), passing=True)
    return Item(item.path, stamp, digest.hexdigest()[:32])
