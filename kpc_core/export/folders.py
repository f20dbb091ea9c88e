"""Copy an album's images into one folder a group."""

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
    sources = [os.path.join(root, path) for path in album.paths]  # noqa: PTH118 (speed)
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
            used: Counter[str] = Counter()
            for row in rows.tolist():
                try:
                    copies.append(f"{name}/{_copy(Path(sources[row]), target / name, used)}")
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
    sizes = [Path(source).stat().st_size for source in filter(os.path.isfile, sources)]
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


def _copy(source: Path, folder: Path, used: Counter[str]) -> str:
    """Copy under the file's own name, with a number added if that is taken. Returns the name."""
    stem = source.stem
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    while True:
        used[source.name] += 1
        target = folder / (_numbered(stem, used[source.name]) + source.suffix)
        try:
            target.touch(exist_ok=False)  # only the file system knows which names it holds equal
            break
        except FileExistsError:
            continue
    try:
        shutil.copyfile(source, target)
    except BaseException:
        target.unlink(missing_ok=True)
        raise
    with suppress(OSError):  # memory cards and shares may refuse dates and permissions
        shutil.copystat(source, target)
    return target.name


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name} ({number})"
