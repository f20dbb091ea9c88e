"""Time each feature as a command, start-up and the opening of the album included."""

import time
from functools import partial
from pathlib import Path

from benchmarks.measure import Albums, Cost, Timings, in_turns, run_kpc
from kpc_core.album.store import open_store

FOR_A_MILLION = ("summarize", "search", "export tables", "export report, Parquet")


def time_opening(albums: Albums, bank: str, *, indexed: bool) -> Timings:
    """The other fronts need these done."""
    if not indexed:
        yield "index, with the vectors known", in_turns(_index_afresh, albums)
    first = in_turns(lambda album: run_kpc("summarize", album, "--bank", bank), albums, once=True)
    yield "first summarize", first


def time_commands(albums: Albums, bank: str, *, million: bool = False) -> Timings:
    def run(name: str, album: Path) -> Cost:
        return run_kpc(*_commands(album, bank)[name])

    for name in FOR_A_MILLION if million else _commands(albums[min(albums)], bank):
        yield name, in_turns(partial(run, name), albums)


def _index_afresh(album: Path) -> Cost:
    with open_store() as store:
        store.db.executescript("DELETE FROM files; DELETE FROM albums")
    return run_kpc("index", album)


def _commands(album: Path, bank: str) -> dict[str, tuple[object, ...]]:
    first, second, *_ = classes = sorted(album.iterdir())
    out = album.with_name(f"{album.name} out")
    out.mkdir(exist_ok=True)
    (out / "classes.csv").write_text(
        "\n".join(["class,description", *(f"{c.name},{c.name}" for c in classes)])
    )
    summary = (album, "--bank", bank, "-k", 10)

    def files(*kinds: str) -> list[object]:
        return [word for kind in kinds for word in (f"--{kind}", out / f"album.{kind}")]

    return {
        "--help": ("--help",),
        "summarize": ("summarize", *summary),
        "search": ("search", album, f"an animal among {time.time_ns()} others"),  # new words
        "duplicates": ("duplicates", album),
        "misfits": ("misfits", *summary),
        "mislabels": ("mislabels", album),
        "cross": ("cross", *summary, "--by", "date"),
        "compare two sub-folders": ("compare", first, second, "--bank", bank),
        "modes": ("modes", *summary),
        "classify": ("classify", album, "--classes", out / "classes.csv"),
        "evaluate": ("evaluate", *summary),
        "export tables": ("export", *summary, *files("csv", "zip", "json")),
        "export report, Parquet": ("export", *summary, *files("report", "parquet"), "--map", "pca"),
    }
