"""Copy an album's images into one folder a group."""

# ruff: noqa: PTH108, PTH118, PTH122, PTH202 (Path objects cost more than copying a small file)

import errno
import itertools
import os
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kpc_core.album import EXPORT_MARKER, display_path
from kpc_core.errors import KpcError
from kpc_core.explore.misfits import unexplained
from kpc_core.export.files import group_file_names, outside_album, write_output, writing
from kpc_core.export.groups import image_columns
from kpc_core.export.spreadsheet import table_csv
from kpc_core.progress import Meter, Report
from kpc_core.summary import Summary

MISFITS = "unsorted"
_LONGEST_STEM = 230  # bytes, which leaves room for a number and the extension


@dataclass(frozen=True)
class Copied:
    folder: Path
    images: int
    failed: tuple[tuple[str, str], ...]  # (path, reason)

    @property
    def sentence(self) -> str:
        text = f"Copied {self.images:,} image{'s' * (self.images != 1)} to {self.folder}."
        if self.failed:
            path, reason = self.failed[0]
            text += f" Not copied: {len(self.failed):,}, such as {path} ({reason}); see groups.csv."
        return display_path(text)


def copy_groups(
    summary: Summary,
    folder: Path | str,
    *,
    misfits_apart: bool = False,
    progress: Report | None = None,
) -> Copied:
    """Copy into `folder` if it is new or empty, and otherwise into a new folder inside it.

    So nothing is overwritten, and two sortings never mix. groups.csv says where each image went.
    """
    album, root = summary.album, summary.album.root
    sources = [os.path.join(root, path) for path in album.paths]
    if not album.has_pictures:
        raise KpcError("These vectors name no image files to copy; export a table instead.")
    parts = dict(zip(group_file_names(summary), (g.rows for g in summary.groups), strict=True))
    if misfits_apart:
        parts = {name: rows[~summary.misfit[rows]] for name, rows in parts.items()}
        parts[MISFITS] = unexplained(summary)
    meter = Meter("Copying", len(album), "images")
    copies: list[str] = []
    failed = []
    with writing(folder):
        target = _new_folder(outside_album(folder, album), sources)
        (target / EXPORT_MARKER).touch()
        for name, rows in parts.items():
            if len(rows):
                (target / name).mkdir()
            place, used = str(target / name), Counter[str]()
            for row in rows.tolist():
                try:
                    copies.append(f"{name}/{_copy(sources[row], place, used)}")
                except OSError as error:
                    if error.errno in (errno.ENOSPC, errno.EDQUOT):
                        raise
                    copies.append("")
                    failed.append((album.paths[row], error.strerror or str(error)))
                if progress:
                    progress(meter.at(len(copies)))
        listing = image_columns(summary, np.concatenate(list(parts.values()))) | {
            "copy_path": copies
        }
        write_output(target / "groups.csv", table_csv(listing), album)
    return Copied(target, len(copies) - len(failed), tuple(failed))


def _new_folder(folder: Path, sources: list[str]) -> Path:
    sizes = [os.path.getsize(source) for source in filter(os.path.isfile, sources)]
    if not sizes:
        raise KpcError("None of the album's files can be found; plug in its drive and try again.")
    free = shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free
    if sum(sizes) > free:
        raise KpcError(
            f"The copies need {sum(sizes) / 1e9:.1f} GB and that disk has {free / 1e9:.1f} GB; "
            "choose another disk."
        )
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        return folder
    names = (_numbered("kpc groups", number) for number in itertools.count(1))
    folder /= next(name for name in names if not os.path.lexists(folder / name))
    folder.mkdir()
    return folder


def _copy(source: str, folder: str, used: Counter[str]) -> str:
    """Copy under the file's own name, with a number added if that is taken. Returns the name.

    Only the file system knows which names it holds equal. Claiming one with an empty file would
    make ext4 flush each copy, and `folder` is new, so nothing else writes there.
    """
    own = os.path.split(source)[1]
    stem, suffix = os.path.splitext(own)
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    while True:
        used[own] += 1
        name = _numbered(stem, used[own]) + suffix
        if not os.path.lexists(target := os.path.join(folder, name)):
            break
    try:
        shutil.copyfile(source, target)
    except BaseException:
        with suppress(FileNotFoundError):
            os.unlink(target)
        raise
    with suppress(OSError):  # memory cards and shares may refuse dates and permissions
        shutil.copystat(source, target)
    return name


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name} ({number})"
