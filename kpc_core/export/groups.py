"""A summary as CSV files and JSON."""

import io
import json
import zipfile
from typing import Any

import numpy as np

from kpc_core.album import display_path
from kpc_core.arrays import Ints
from kpc_core.export.files import group_file_names
from kpc_core.export.spreadsheet import table_csv
from kpc_core.summary import Summary

JSON_FORMAT = 1


def image_columns(summary: Summary, rows: Ints) -> dict[str, Any]:
    """What every export says about an image, one column a fact."""
    names = np.array([*(group.name for group in summary.groups), ""], dtype=object)  # [-1]: none
    concepts = np.array([group.concept for group in summary.groups], dtype=object)
    labels = summary.labels[rows]
    return {
        "path": _paths(summary, rows),
        "group": labels,
        "name": names[labels],
        "concept": concepts[labels],
        "score": summary.scores[rows],
        "confidence": summary.confidence[rows],
        "runner_up": names[summary.runner_up[rows]],
        "fits_no_concept": summary.misfit[rows],
        "partial": np.full(len(rows), summary.partial),
    }


def groups_csv(summary: Summary, rows: Ints | None = None) -> bytes:
    """One row an image: those of `rows`, or all, group by group with the most typical first."""
    if rows is None:
        rows = np.concatenate([group.rows for group in summary.groups])
    return table_csv(image_columns(summary, np.asarray(rows, dtype=int)))


def group_csvs_zip(summary: Summary) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for group, name in zip(summary.groups, group_file_names(summary), strict=True):
            archive.writestr(f"{name}.csv", groups_csv(summary, group.rows))
    return buffer.getvalue()


def summary_csv(summary: Summary) -> bytes:
    """One row a group."""
    groups = summary.groups
    return table_csv(
        {
            "group": [group.number for group in groups],
            "name": [group.name for group in groups],
            "concept": [group.concept for group in groups],
            "images": [len(group.rows) for group in groups],
            "share": [group.share for group in groups],
            "runner_up_words": [", ".join(group.runner_ups) for group in groups],
            "typical_path": [summary.album.paths[group.rows[0]] for group in groups],
            "partial": [summary.partial] * len(groups),
        }
    )


def summary_json(summary: Summary) -> bytes:
    """Every setting, the groups with their images, and the files that were skipped."""
    album = summary.album
    record = {
        "format": JSON_FORMAT,
        "partial": summary.partial,
        "sentence": summary.sentence,
        "settings": summary.settings,
        "images": len(album.paths),
        "entropy": summary.entropy,
        "explained": summary.explained,
        "notes": summary.notes,
        "groups": [
            {
                "group": group.number,
                "name": group.name,
                "concept": group.concept,
                "share": group.share,
                "runner_up_words": group.runner_ups,
                "paths": list(map(display_path, _paths(summary, group.rows))),
            }
            for group in summary.groups
        ],
        "skipped": [{"path": display_path(path), "reason": why} for path, why in album.skipped],
    }
    return json.dumps(record, indent=2, default=_plain).encode() + b"\n"


def _paths(summary: Summary, rows: Ints) -> list[str]:
    return list(map(summary.album.paths.__getitem__, rows.tolist()))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
