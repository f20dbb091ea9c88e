"""Time each feature through the API, in a process of its own that holds the album."""

import itertools
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Albums, Cost, Gauge, Timings, in_turns, timed
from kpc_core import export, open_study
from kpc_core.evaluate import evaluate
from kpc_core.explore.compare import compare_parts
from kpc_core.explore.cross import cross
from kpc_core.explore.duplicates import find_duplicates
from kpc_core.explore.fields import album_fields, folder_field, group_field, rows_where
from kpc_core.explore.join import join_table
from kpc_core.explore.map import album_map, quick_map
from kpc_core.explore.misfits import audit_labels, unexplained
from kpc_core.explore.search import search, search_like
from kpc_core.modes import Description, classify, find_modes, group_categories
from kpc_core.summary import Steering, Study
from kpc_core.tables import Upload

WARM_UP = 200  # images
ONCE = ("compare two halves", "UMAP")  # a second run would find the answer kept

_features: dict[str, Callable[[], object]] = {}


def features(study: Study, scratch: Path) -> dict[str, Callable[[], object]]:
    """Each call does its work afresh, but for those in ONCE."""
    album, summary = study.album, study.summarize(10)
    folders, positions = folder_field(album), quick_map(album).positions
    lines = (f"{path},{row % 997 / 10}" for row, path in enumerate(album.paths))
    table = Upload("table.csv", "\n".join(["file,weight", *lines]).encode())
    halves = np.arange(0, len(album), 2), np.arange(1, len(album), 2)
    descriptions = [Description(name, name) for name in folders.values]
    ks, qs = iter((11, 9, 12, 8, 13)), iter((0.9, 0.6, 0.8, 0.4, 0.7))
    curves = itertools.count(14)
    bans = (Steering(banned=(concept,)) for concept in summary.concepts)
    texts = (f"{number} red things among {len(album)}" for number in itertools.count())

    def parquet() -> None:
        with export.open_output(scratch / "album.parquet", album) as file:
            export.write_parquet(summary, positions, file)

    return {
        "another K": lambda: study.summarize(next(ks)),
        "another q": lambda: study.summarize(10, next(qs)),
        "ban a concept": lambda: study.summarize(10, steering=next(bans)),
        "entropy curve": lambda: study.entropy_curve(next(curves)),
        "drill down": lambda: study.subset(summary.groups[0].rows).summarize(),
        "modes of a group": lambda: find_modes(study, group_categories(summary)[0]),
        "classify": lambda: classify(album, descriptions),
        "evaluate": lambda: evaluate(summary, folders),
        "search by words": lambda: search(album, next(texts)).best(20),
        "search by image": lambda: search_like(album, album.vectors[0]).best(20),
        "duplicates, similar shots": lambda: find_duplicates(replace(album), similar=True),
        "misfits": lambda: unexplained(summary),
        "mislabels": lambda: audit_labels(album.vectors, folders).suspects,
        "filter": lambda: rows_where(album_fields(album), [("date", "2021")]),
        "join a table": lambda: join_table(album, table).fields(),
        "cross": lambda: cross(group_field(summary), folders).sentence,
        "compare two halves": lambda: compare_parts(study, *halves, ("even", "odd")),
        "CSV": lambda: export.groups_csv(summary),
        "zip of CSVs": lambda: export.group_csvs_zip(summary),
        "JSON": lambda: export.summary_json(summary),
        "report": lambda: export.report_html(summary, positions),
        "Parquet": parquet,
        "folders": lambda: export.copy_groups(summary, scratch / "sorted"),
        "UMAP": lambda: album_map(album),
    }


def time_api(albums: Albums, bank: str) -> Timings:
    def opening(album: Path) -> Cost:
        process = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
        gauge = stack.enter_context(Gauge(process.submit(os.getpid).result()))
        holders[album] = process, gauge
        names[:], seconds = process.submit(_open, album, bank).result()
        return Cost(seconds, gauge.peak())

    def call(name: str, album: Path) -> Cost:
        process, gauge = holders[album]
        gauge.peak()
        return Cost(process.submit(_seconds, name).result(), gauge.peak())

    holders: dict[Path, tuple[ProcessPoolExecutor, Gauge]] = {}
    names: list[str] = []
    with ExitStack() as stack:
        yield "open and summarise", in_turns(opening, albums, once=True)
        for name in names:
            yield name, in_turns(partial(call, name), albums, once=name in ONCE)


def _open(album: Path, bank: str) -> tuple[list[str], float]:
    (scratch := album.with_name("exports")).mkdir()
    study, opening = timed(lambda: open_study(album, bank))
    solving = timed(study.summarize)[1]
    few = study.subset(np.linspace(0, len(study.album) - 1, WARM_UP, dtype=int))
    for name, work in features(few, scratch).items():  # pays for imports, and loads the model
        if name != "UMAP":
            work()
    _features.update(features(study, scratch))
    return list(_features), opening + solving


def _seconds(name: str) -> float:
    return timed(_features[name])[1]
