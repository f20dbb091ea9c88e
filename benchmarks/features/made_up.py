"""Large albums, made up from a real one."""

import hashlib
import io
import itertools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from kpc_core.album import Album, thumbnails
from kpc_core.album.scan import scan
from kpc_core.album.store import open_store, recipe_of
from kpc_core.album.tasks import THUMBNAIL_SIDE, Item
from kpc_core.arrays import blocks, sample_rows, unit
from kpc_core.encoder import Model
from kpc_core.explore.fields import folder_field
from kpc_core.progress import ignore

NOISE = 0.3  # its length, on a vector of length one
COPY_EVERY = 50
CROPS_A_VIEW = 10_000
TILES = 24  # along a side of the sheet
PICTURE = THUMBNAIL_SIDE, THUMBNAIL_SIDE * 3 // 4


def perturbed(real: Album, count: int) -> Album:
    """`count` noisy copies of the real vectors, each in the sub-folder of its original."""
    chance, width = np.random.default_rng(0), real.vectors.shape[1]
    origins = np.arange(count) * len(real) // count
    vectors, folders = real.vectors[origins], folder_field(real).texts()
    for block in blocks(count):
        noise = chance.standard_normal(vectors[block].shape, np.float32)
        vectors[block] = unit(vectors[block] + NOISE / width**0.5 * noise)
    paths = tuple(f"{folders[origin]}/{row:07}.jpg" for row, origin in enumerate(origins))
    return replace(
        real,
        paths=paths,
        digests=paths,
        vectors=vectors,
        taken=np.datetime64("2020-01-01", "s") + chance.integers(0, 10**8, count),
        sizes=np.tile(PICTURE, (count, 1)),
    )


def contact_sheet(real: Album) -> Image.Image:
    side = THUMBNAIL_SIDE
    sheet = Image.new("RGB", (TILES * side,) * 2)
    jpegs = thumbnails(real, np.resize(sample_rows(len(real), TILES**2), TILES**2))
    for at, jpeg in enumerate(jpegs):
        tile = ImageOps.fit(Image.open(io.BytesIO(jpeg)), (side, side))
        sheet.paste(tile, (at % TILES * side, at // TILES * side))
    return sheet


def crops(sheet: Image.Image) -> Iterator[bytes]:
    """Random parts of the sheet. Now and then, one is the one before, compressed harder."""
    chance = np.random.default_rng(0)
    for view in _views(sheet):
        corners = chance.integers(sheet.width - PICTURE[0], size=(COPY_EVERY, 2))
        for at, (x, y) in enumerate(corners.tolist()):
            if at != 1:
                crop = view.crop((x, y, x + PICTURE[0], y + PICTURE[1]))
            crop.save(out := io.BytesIO(), "JPEG", quality=60 if at == 1 else 80)
            yield out.getvalue()


def _views(sheet: Image.Image) -> Iterator[Image.Image]:
    """The sheet for each COPY_EVERY crops: now and then turned, mirrored or made negative.

    Crops of one view that nearly coincide by chance grow as the square of their number, so a large
    album would be of another kind than a small one.
    """
    for whole in itertools.cycle((sheet, ImageOps.invert(sheet))):
        for view in itertools.chain([whole], map(whole.transpose, Image.Transpose)):
            yield from itertools.repeat(view, CROPS_A_VIEW // COPY_EVERY)


def write_album(album: Album, pictures: Iterator[bytes], folder: Path) -> dict[str, str]:
    """Write the files, and put their vectors in the cache, as if the album had just been moved.

    Returns the digest of each path.
    """
    digests: dict[str, str] = {}
    for name in folder_field(album).values:
        (folder / name).mkdir(parents=True)

    def item(row: int) -> Item:
        jpeg = next(pictures)
        (folder / album.paths[row]).write_bytes(data := jpeg + album.paths[row].encode())
        return Item(
            "",
            digest=digests.setdefault(album.paths[row], hashlib.sha256(data).hexdigest()[:32]),
            size=PICTURE,
            taken=int(album.taken[row].astype(int)),
            thumbnail=jpeg,
            vector=album.vectors[row].tobytes(),
        )

    with open_store() as store:
        for block in blocks(len(album)):
            store.save(0, recipe_of(album.model), [*map(item, range(block.start, block.stop))])
    return digests


def enter_files(folder: Path, digests: dict[str, str], model: Model) -> None:
    """Leave the index as `kpc index` would, without the minutes that it takes to read each file."""
    listing = scan(folder, ignore)
    with open_store() as store:
        new = ((path, stamp, None) for path, stamp in listing.stamps.items())
        entry = store.relist(folder, listing.key, (), new)
        store.save(entry.id, recipe_of(model), [Item(p, digest=d) for p, d in digests.items()])
