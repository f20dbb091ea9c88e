"""Time each feature, with peak memory, on albums of perturbed real vectors."""

import argparse
import io
import itertools
import math
import os
import shutil
import sys
import tempfile
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from benchmarks.albums import print_table
from benchmarks.features.api import time_api
from benchmarks.features.commands import time_commands, time_opening
from benchmarks.features.made_up import contact_sheet, crops, enter_files, perturbed, write_album
from benchmarks.features.pages import BARE, time_pages
from benchmarks.features.solver import compare_solver
from benchmarks.measure import Albums, Cost, Timings, cache_in, duration
from kpc_core.album import Album
from kpc_core.explore.fields import folder_field
from kpc_core.prepare import prepare
from kpc_core.storage import cache_dir

FRONTS = {"api": "API", "commands": "Command", "pages": "Page"}
MILLION, MOST_MEGABYTES = 1_000_000, 6_000
MOST_GROWTH = Cost(12, 10)  # for ten times the images

Costs = dict[str, dict[int, Cost]]  # by feature and size


@contextmanager
def made_albums(real: Album, sizes: list[int]) -> Iterator[Albums]:
    """Each with a cache of its own, which has the real cache's model and words."""
    kept, sheet = [cache_dir(part) for part in ("models", "phrases", "banks")], contact_sheet(real)
    Image.new("L", (8, 8)).save(blank := io.BytesIO(), "JPEG")
    with tempfile.TemporaryDirectory() as scratch:
        albums = {size: Path(scratch, f"of {size}", str(size)).resolve() for size in sizes}
        for size, album in albums.items():
            with cache_in(album.parent):
                for folder in kept:
                    shutil.copytree(folder, cache_dir() / folder.name)
                pictures = itertools.repeat(blank.getvalue()) if size >= MILLION else crops(sheet)
                digests = write_album(perturbed(real, size), pictures, album)
                if size >= MILLION:
                    enter_files(album, digests, real.model)
        yield albums


def time_fronts(albums: Albums, bank: str, fronts: list[str]) -> Iterator[tuple[str, Timings]]:
    million = min(albums) >= MILLION
    yield "commands", time_opening(albums, bank, indexed=million)
    if million:
        yield "commands", time_commands(albums, bank, million=True)
        return
    timers = {"api": time_api, "commands": time_commands, "pages": pages_by_size}
    yield from ((front, timers[front](albums, bank)) for front in fronts)


def pages_by_size(albums: Albums, bank: str) -> Timings:
    for size, album in albums.items():
        os.sync()
        with cache_in(album.parent):
            yield from ((name, {size: cost}) for name, cost in time_pages(album, bank))


def growth(by_size: dict[int, Cost]) -> str:
    """Of time and of memory for ten times the images, at the step where each is worst."""
    steps = [
        [(b / a) ** (1 / math.log10(more / few)) for a, b in zip(before, after, strict=True)]
        for (few, before), (more, after) in itertools.pairwise(by_size.items())
    ]
    worst = zip(map(max, zip(*steps, strict=True)), MOST_GROWTH, strict=False)
    return ", ".join(f"**{x:.1f}×**" if x > most else f"{x:.1f}×" for x, most in worst)


def show(title: str, costs: Costs) -> None:
    sizes = sorted({size for by_size in costs.values() for size in by_size})

    def cell(name: str, size: int) -> str:
        if not (cost := costs[name].get(size)):
            return ""
        if name == BARE:
            return duration(cost.seconds)
        bare = costs.get(BARE, {}).get(size) if name.startswith("move") else None
        ratio = f" ({cost.seconds / bare.seconds:.1f}× bare)" if bare else ""
        return f"{duration(cost.seconds)}{ratio}, {cost.megabytes / 1000:.1f} GB"

    print_table(
        [title, *(f"{size:,} perturbed" for size in sizes), "growth: time, memory"],
        (
            [name, *(cell(name, size) for size in sizes), "" if name == BARE else growth(by_size)]
            for name, by_size in costs.items()
        ),
    )
    if held := [by_size[MILLION].megabytes for by_size in costs.values() if MILLION in by_size]:
        print(f"A million images: at most {max(held) / MOST_MEGABYTES:.0%} of 6 GB.\n")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("folder", type=Path, help="a <class>/.../<image> folder")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1_000, 10_000, 100_000])
    parser.add_argument("--bank", default="objects")
    parts = ["solver", *FRONTS]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--million", action="store_true", help="also summarise, search and export a million images"
    )
    return parser.parse_args()


def main() -> None:
    args = arguments()
    real, fronts = prepare(args.folder, args.bank), [f for f in FRONTS if f in args.only]
    if len((classes := folder_field(real.album)).values) < 2 or classes.codes.min() < 0:
        raise SystemExit("Give a folder with a sub-folder for each class, and no loose images.")
    if "solver" in args.only and args.sizes:
        compare_solver(real, sorted({*args.sizes, min(6_000, max(args.sizes))}))

    failed, sizes = False, sorted({*(args.sizes if fronts else ()), *[MILLION] * args.million})
    costs: dict[str, Costs] = {front: defaultdict(dict) for front in FRONTS}
    for _, together in itertools.groupby(sizes, lambda size: size >= MILLION):
        with made_albums(real.album, list(together)) as albums:
            for front, timings in time_fronts(albums, args.bank, fronts):
                try:
                    for name, by_size in timings:
                        costs[front][name] |= by_size
                        for size, cost in by_size.items():
                            figures = f"{duration(cost.seconds)}, {cost.megabytes:,.0f} MB"
                            print(f"{size:,}, {front}, {name}: {figures}", file=sys.stderr)
                except Exception:  # the rest of a long run is still worth having
                    traceback.print_exc()
                    failed = True
    for front, title in FRONTS.items():
        if costs[front]:
            show(title, costs[front])
    if failed:
        raise SystemExit("A step failed, so the tables have gaps.")


if __name__ == "__main__":
    main()
