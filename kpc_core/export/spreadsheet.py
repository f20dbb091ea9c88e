"""The one CSV writer: right in Excel and pandas, and no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from kpc_core.album import display_path
from kpc_core.tables import FORMULA

DECIMALS = 4
_CHUNK = 4_096  # rows, which then stay in the processor's cache
_ANY_FORMULA = re.compile(f"\0(?:{FORMULA.pattern})")


def table_csv(columns: Mapping[str, Iterable[Any]] | Any) -> bytes:
    """A table, given as a mapping of columns or as a data frame, as CSV.

    Text that would run as a formula gets an apostrophe in front. In a column named `path` or
    `..._path` it gets "./", so that it still leads to the file. Floats keep four decimals.
    The byte-order mark is how Excel knows UTF-8.
    """
    table = {str(name): _sliceable(values) for name, values in columns.items()}
    guards = ["./" if re.fullmatch(r"(.*_)?path", name) else "'" for name in table]
    buffer = io.BytesIO()
    with io.TextIOWrapper(buffer, encoding="utf-8-sig", newline="") as text:
        csv.writer(text).writerow(_cells(list(table), "'"))
        # Quoted text stays in one cell where the spreadsheet also splits at semicolons or tabs.
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        for start in range(0, max(map(len, table.values()), default=0), _CHUNK):
            chunk = (values[start : start + _CHUNK] for values in table.values())
            writer.writerows(zip(*map(_cells, chunk, guards), strict=True))
        text.flush()
        return buffer.getvalue()


def _sliceable(values: Any) -> Any:
    return values if isinstance(values, np.ndarray | list | tuple) else list(values)


def _cells(values: Any, guard: str) -> list[Any]:
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "biu":
            return values.tolist()
        if values.dtype.kind == "f" and not np.isnan(values).any():
            return values.astype(float).round(DECIMALS).tolist()
        values = values.tolist()
    return values if _is_plain_text(values) else [_cell(value, guard) for value in values]


def _is_plain_text(values: Any) -> bool:
    """Whether `_cell` would change none of them. One look at the whole is far quicker."""
    try:
        whole = "\0" + "\0".join(values)
    except TypeError:
        return False
    return display_path(whole) == whole and not _ANY_FORMULA.search(whole)


def _cell(value: Any, guard: str) -> Any:
    if isinstance(value, str):
        text = display_path(value)
        return guard + text if FORMULA.match(text) else text
    if isinstance(value, float | np.floating):
        return round(float(value), DECIMALS) if value == value else None
    return value
