"""What is known about each image besides its pixels. Fields cross, filter, colour and label."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kpc_core.album import Album, display_path
from kpc_core.arrays import Floats, Ints, Mask
from kpc_core.errors import KpcError
from kpc_core.summary import Summary

NO_VALUE = "(none)"
OTHER = "(other)"
MOST_PERIODS = 24
RANGES = 8
FOLDER_LEVELS = ("Folder", "Folder, level 2", "Folder, level 3")
DATE = "Date taken"
SHORT_NAMES = {"folder2": FOLDER_LEVELS[1], "folder3": FOLDER_LEVELS[2], "date": DATE}


@dataclass(frozen=True, eq=False)
class Field:
    """One value, or none, for each image of an album."""

    name: str
    values: tuple[str, ...]  # distinct, in the order in which to show them
    codes: Ints  # (n,) position in `values`; -1 for none
    ordered: bool = False  # dates and ranges of numbers, as against classes

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def texts(self) -> list[str]:
        """Each image's value; "" for none."""
        return np.array([*self.values, ""], dtype=object)[self.codes].tolist()

    def mask(self, values: Iterable[str]) -> Mask:
        """Which images have one of `values`."""
        wanted = set(values)
        return np.array([*(value in wanted for value in self.values), False])[self.codes]

    def subset(self, rows: Ints) -> "Field":
        """For `album.subset(rows)`, without the values that no longer occur."""
        part = replace(self, codes=self.codes[rows])
        return part._only(np.flatnonzero(part.counts))

    def complete(self, most: int | None = None) -> "Field":
        """Every image gets a value: "(none)", or "(other)" if not among the `most` commonest."""
        common = np.sort(np.argsort(-self.counts, kind="stable")[:most])
        kept = self._only(common)
        values, codes = list(kept.values), kept.codes.copy()
        for name, lacking in ((OTHER, (codes < 0) & (self.codes >= 0)), (NO_VALUE, self.codes < 0)):
            if lacking.any():
                values += [name] * (name not in values)
                codes[lacking] = values.index(name)
        return replace(self, values=tuple(values), codes=codes)

    def _only(self, kept: Ints) -> "Field":
        renumbered = np.full(len(self.values) + 1, -1)
        renumbered[kept] = np.arange(len(kept))
        values = tuple(self.values[code] for code in kept)
        return replace(self, values=values, codes=renumbered[self.codes])


def text_field(name: str, texts: Sequence[str]) -> Field:
    """A field with its values in alphabetical order, or by size if they are whole numbers."""
    values = sorted(set(texts) - {""}, key=lambda v: (v.isdecimal() * len(v), v.casefold(), v))
    code_of = {value: code for code, value in enumerate(values)} | {"": -1}
    codes = np.fromiter(map(code_of.__getitem__, texts), int, len(texts))
    return Field(name, tuple(map(display_path, values)), codes)


def time_field(name: str, times: NDArray[np.datetime64]) -> Field:
    """By day, month or year: the finest that leaves few enough periods to read."""
    known = ~np.isnat(times)
    days, day = np.unique(times[known].astype("M8[D]"), return_inverse=True)
    for period in "DMY":
        periods, found = np.unique(days.astype(f"M8[{period}]"), return_inverse=True)
        if len(periods) <= MOST_PERIODS:
            break
    codes = np.full(len(times), -1)
    codes[known] = found[day]
    return Field(name, tuple(map(str, periods)), codes, ordered=True)


def number_field(name: str, numbers: Floats) -> Field:
    """One value a number where there are few, else ranges that hold about as many images each."""
    known = np.isfinite(numbers)
    distinct = np.unique(numbers[known])
    starts = distinct
    if len(distinct) > MOST_PERIODS:
        starts = np.unique(np.quantile(numbers[known], np.arange(RANGES) / RANGES, method="lower"))
    ends = distinct[np.searchsorted(distinct, [*starts[1:], np.inf]) - 1] if known.any() else starts
    values = (
        f"{start:.12g}" if start == end else f"{start:.12g} to {end:.12g}"
        for start, end in zip(starts, ends, strict=True)
    )
    codes = np.where(known, np.searchsorted(starts, numbers, side="right") - 1, -1)
    return Field(name, tuple(values), codes, ordered=True)


def folder_field(album: Album, level: int = 1) -> Field:
    """The name of the sub-folder at `level`: of train/dog/1.jpg, "train" at 1 and "dog" at 2."""
    return _folder_fields(album)[level - 1]


def _folder_fields(album: Album) -> list[Field]:
    """One for each of FOLDER_LEVELS. A folder's path is split once, not once an image."""
    numbers: dict[str, int] = {}
    folders = [
        numbers.setdefault(path[: path.rfind("/") + 1], len(numbers)) for path in album.paths
    ]
    places, parts = np.array(folders, int), [folder.split("/") for folder in numbers]
    fields = (
        text_field(name, [part[min(level, len(part) - 1)] for part in parts])
        for level, name in enumerate(FOLDER_LEVELS)
    )
    return [replace(field, codes=field.codes[places]) for field in fields]


def date_field(album: Album) -> Field:
    return time_field(DATE, album.taken)


def group_field(summary: Summary, name: str = "Group") -> Field:
    """The groups of a summary. Codes are group numbers."""
    seen = Counter(summary.names)
    values = (g.name if seen[g.name] == 1 else f"{g.name} ({g.number})" for g in summary.groups)
    return Field(name, tuple(values), summary.labels)


def album_fields(album: Album, columns: Iterable[Field] = ()) -> dict[str, Field]:
    """By name: a table's `columns`, then those of the album's own that tell its images apart."""
    own = {f.name: f for f in (*_folder_fields(album), date_field(album)) if np.ptp(f.codes) > 0}
    taken = {name.casefold() for name in own}
    added = (
        replace(f, name=f"{f.name} (table)") if f.name.casefold() in taken else f for f in columns
    )
    return {field.name: field for field in added if field.values} | own


def choose_field(fields: dict[str, Field], name: str | None) -> Field:
    """The field that a person means by `name`, in any letter case; the first, for None."""
    if not fields:
        raise KpcError("This album has no sub-folders or dates; give a table of its files.")
    if name is None:
        return next(iter(fields.values()))
    by_key = {known.casefold(): field for known, field in reversed(fields.items())}
    key = name.strip().casefold()
    if found := by_key.get(key) or by_key.get(SHORT_NAMES.get(key, name).casefold()):
        return found
    raise KpcError(f"There is no field “{name}”; choose among {_listed(list(fields))}.")


def rows_where(fields: dict[str, Field], conditions: Iterable[Sequence[str]]) -> Ints:
    """The images that pass (field, value) pairs: any value given for a field, and every field."""
    masks: dict[str, Mask] = {}
    for name, value in conditions:
        field = choose_field(fields, name).complete()
        meant = [known for known in field.values if known.casefold() == value.strip().casefold()]
        if not meant:
            raise KpcError(
                f"{field.name} is never “{value}”; choose among {_listed(field.values)}."
            )
        masks[field.name] = field.mask(meant) | masks.get(field.name, False)
    rows = np.flatnonzero(np.all(list(masks.values()), axis=0))
    if not len(rows):
        raise KpcError("No image meets all of those conditions; leave one out.")
    return rows


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_PERIODS:,} more" * (len(names) > MOST_PERIODS)
    return ", ".join(f"“{name}”" for name in names[:MOST_PERIODS]) + more
