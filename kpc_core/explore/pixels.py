"""Tell from their thumbnails whether two files show the very same picture.

A model's vectors cannot: they put two shots of one scene closer than a photo and its small copy.
"""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kpc_core.arrays import Floats, Ints, Mask, unit

MOSAIC = 8  # cells along a side

# Limits in levels of 255. Heavy JPEG compression stays within them. A shift of one per cent,
# another facial expression or other words on a page do not.
CELL_LIMIT = 12
BRIGHTNESS_LIMIT = 16
COLOUR_LIMIT = 12
DETAIL_LIMIT = 0.35  # the error in the fine detail, as a share of that detail
PAPER_TONES, PAPER_SHARE = 12, 0.45


def mosaic(jpeg: bytes) -> NDArray[np.uint8]:
    """The picture as (MOSAIC, MOSAIC, 3) mean colours."""
    picture = Image.open(io.BytesIO(jpeg))
    drafted = picture.draft("RGB", (3 * MOSAIC, 3 * MOSAIC))
    box = drafted[1] if drafted else None
    return np.asarray(picture.convert("RGB").resize((MOSAIC,) * 2, Image.Resampling.BILINEAR, box))


def signatures(mosaics: NDArray[np.uint8]) -> Floats:
    """Unit vectors that nearly coincide for copies: the layout of light and dark, and colour."""
    cells = mosaics.reshape(len(mosaics), -1, 3)
    grey = cells.mean(2, dtype=np.float32)
    colour = cells.mean(1, dtype=np.float32) - 128
    anchor = np.full((len(cells), 1), 100, np.float32)  # gives a blank picture a direction
    return unit(np.hstack([grey - grey.mean(1, keepdims=True), colour, anchor]))


def could_match(mosaics: NDArray[np.uint8], sizes: Ints, pairs: Ints) -> Mask:
    """A quick test of (m, 2) pairs: the same shape, but for rounding, and the same mosaic."""
    (width, height), (other_width, other_height) = sizes[pairs].astype(float).transpose(1, 2, 0)
    slack = np.maximum(width + height, other_width + other_height)
    slack += 0.01 * width * other_height
    alike = np.abs(width * other_height - other_width * height) <= slack
    for line in range(MOSAIC):
        gaps = mosaics[pairs[:, 0], line].astype(np.int16) - mosaics[pairs[:, 1], line]
        alike &= np.abs(gaps).max((1, 2)) <= CELL_LIMIT
    return alike


def is_page(jpeg: bytes) -> bool:
    """Whether it is mostly one tone, like a document, whose words no thumbnail can hold."""
    tones = np.array(Image.open(io.BytesIO(jpeg)).convert("L").histogram())
    return bool(np.convolve(tones, np.ones(PAPER_TONES)).max() > PAPER_SHARE * tones.sum())


def same_picture(first: bytes, second: bytes, pixels: int) -> bool:
    """Compare two JPEGs, trusting no more of them than `pixels` along the longer side."""
    from scipy.ndimage import gaussian_filter as blur

    pictures = [Image.open(io.BytesIO(jpeg)).convert("RGB") for jpeg in (first, second)]
    smaller = min(picture.size for picture in pictures)
    scale = min(max(smaller), pixels) / 2 / max(smaller)  # halving drops most JPEG noise
    width, height = (max(round(side * scale), 1) for side in smaller)
    one, other = (
        np.asarray(
            picture.resize((width, height), Image.Resampling.BILINEAR).convert("YCbCr"), np.float32
        )
        for picture in pictures
    )
    gap = one - other
    if np.abs(blur(gap[..., 0], 1)).max() > BRIGHTNESS_LIMIT:  # the cheapest test, so first
        return False
    detail, other_detail = (image[..., 0] - blur(image[..., 0], 2) for image in (one, other))
    strength = np.mean(detail**2 + other_detail**2) / 2 + 4  # a blank picture's detail is noise
    return bool(
        np.mean((detail - other_detail) ** 2) <= DETAIL_LIMIT**2 * strength
        and np.abs(blur(gap[..., 1:], (3, 3, 0))).max() <= COLOUR_LIMIT
    )
