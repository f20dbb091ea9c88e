"""The one reader of users' tables: CSV, TSV, TXT and XLSX, as people save and type them."""

import csv
import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kpc_core.errors import KpcError
from kpc_core.storage import expanded

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_BYTES = 500_000_000
SEPARATORS = "\t;,|"
HEADER_WITHIN = 30  # rows
NO_CONTENT = re.compile(r"[-=:]*|```\w*")  # an empty row, a ruled line or a Markdown fence
TOTALS = re.compile(r"(grand )?totals?:?(\t[-\d.,%' ]+)+", re.IGNORECASE)
# Spreadsheets skip leading blanks, and East Asian ones read the full-width signs as well.
FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
OTHER_SPREADSHEETS = {".xls", ".ods", ".numbers"}
WORKBOOKS = {".xlsx", ".xlsm"}

# The line number, and the cells. The garbage collector would visit lists again and again.
Row = tuple[int, tuple[str, ...]]
Names = Mapping[str, Collection[str]]  # a column's name, and what else people call it


@dataclass(frozen=True)
class Upload:
    """A file held in memory: an upload, or pasted text."""

    name: str
    data: bytes


Source = str | Path | Upload


def read_table(
    source: Source, *, required: Names | None = None, headed: bool = True
) -> "DataFrame":
    """A table of stripped text, "" for an empty cell, indexed by line number.

    Titles above the header, empty rows and empty columns are dropped. Each `required` column is
    found under any of its names, in any letter case and on any sheet, and takes its own name.
    Unless `headed`, every row is kept, and the columns are numbered.
    """
    import pandas as pd

    required = required or {}
    file = load(source)
    sheets = filter(None, read_sheets(file))
    first = None
    for rows in sheets:
        if not headed:
            width = max(len(cells) for _, cells in rows)
            rows.insert(0, (0, tuple(f"Column {number + 1}" for number in range(width))))
        first = first or rows
        start = find_header(rows, required)
        if start is not None:
            break
    else:
        if first is None:
            raise KpcError(f"{file.name} is empty; choose a file with a header and rows.")
        wanted = " and ".join(f'"{name}"' for name in required)
        found = ", ".join(filter(None, first[find_header(first, {}) or 0][1]))[:120]
        raise KpcError(f"{file.name} needs a header row with {wanted}, but it has: {found}.")

    header, body = list(rows[start][1]), rows[start + 1 :]
    for name, others in required.items():
        header[find_column(header, (name, *others)) or 0] = name
    body = [row for row in body if row[1] != rows[start][1]]  # headers of tables pasted together
    if not body:
        raise KpcError(f"{file.name} has a header but no rows; add at least one.")
    for line, cells in body:
        if len(cells) > len(header):
            raise KpcError(
                f"Line {line} of {file.name} has more cells than the header; name every column, "
                "and put quotes around text that holds the separator."
            )
    table = pd.DataFrame(
        [cells + ("",) * (len(header) - len(cells)) for _, cells in body],
        index=pd.Index([line for line, _ in body], name="line"),
        columns=_distinct(header),
        dtype=str,
    )
    unnamed = (name for name, given in zip(table, header, strict=True) if not given)
    return table.drop(columns=[name for name in unnamed if not table[name].ne("").any()])


def load(source: Source) -> Upload:
    """The name and bytes of a file of at most `MAX_BYTES`."""
    if isinstance(source, Upload):
        _check_size(source.name, len(source.data))
        return source
    path = expanded(source)
    try:
        _check_size(path.name, path.stat().st_size)
        return Upload(path.name, path.read_bytes())
    except OSError as error:
        raise KpcError(f"Cannot read {path} ({error.strerror}); check the path.") from error


def read_sheets(file: Upload) -> Iterator[list[Row]]:
    """The rows of each sheet, without empty rows, empty cells at a row's end, or final totals."""
    suffix = Path(file.name).suffix.lower()
    if suffix in OTHER_SPREADSHEETS:
        raise KpcError(f"kpc does not read {suffix} files; save {file.name} as XLSX or CSV.")
    if suffix in WORKBOOKS:
        yield from _workbook(file)
    else:
        yield _delimited(read_text(file), file.name)


def read_text(file: Upload) -> str:
    try:
        text = file.data.decode(json.detect_encoding(file.data))  # UTF-8, 16 or 32
    except UnicodeDecodeError as error:
        raise KpcError(
            f'{file.name} is not UTF-8 text; save it as "CSV UTF-8", UTF-8 text or XLSX.'
        ) from error
    return unicodedata.normalize("NFC", text)


def find_column(header: Sequence[str], names: Iterable[str]) -> int | None:
    """Where the first of `names` stands, whatever its letter case, spacing or plural "s"."""
    keys = [_key(cell) for cell in header]
    return next((keys.index(key) for key in map(_key, names) if key in keys), None)


def find_header(rows: list[Row], required: Names) -> int | None:
    """The first row with all the required names; with none, the first as wide as the table."""
    for number, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
        if required:
            if all(find_column(cells, (n, *others)) is not None for n, others in required.items()):
                return number
        elif len(cells) >= _usual_width(cells for _, cells in rows[:200]):
            return number
    return None if required else 0


def _unguarded(cell: str) -> str:
    """Without the apostrophe by which kpc's own files keep text from running as a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _usual_width(rows: Iterable[Sequence[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()).removesuffix("s")


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, given in enumerate(header, 1):
        name = given or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise KpcError(f"{name} holds more than {MAX_BYTES // 10**6} MB; split it or trim it.")


def _tidy(rows: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    kept = []
    for line, raw in rows:
        cells = [_unguarded(cell.strip()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if not NO_CONTENT.fullmatch("".join(cells)):
            kept.append((line, tuple(cells)))
    if len(kept) > 2 and TOTALS.fullmatch("\t".join(filter(None, kept[-1][1]))):
        kept.pop()
    return kept


def _delimited(text: str, name: str) -> list[Row]:
    declared = re.match(r"sep=(.)\s*?[\r\n]", text, re.IGNORECASE)  # Excel's own hint
    separator = declared[1] if declared else _separator(text)

    def records(*, strict: bool) -> Iterator[Row]:
        lines, start = io.StringIO(text, newline=""), 1
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            for cells in reader:
                yield start, tuple(cells)
                start = reader.line_num + 1
        except csv.Error as error:
            raise KpcError(f"A quote on line {start} of {name} is not closed; close it.") from error

    rows = list(records(strict=False))  # people type: "big" dog
    if any("\n" in "".join(cells) for _, cells in rows):  # meant, or a runaway quote
        rows = list(records(strict=True))
    return _tidy(rows[bool(declared) :])


def _separator(text: str) -> str:
    """The separator that splits the most rows alike; a tab, which splits none, for one column."""

    def agreement(separator: str) -> float:
        sample = io.StringIO(text[:100_000], newline="")
        reader = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in reader if any(map(str.strip, row)))
        split = [count for width, count in widths.items() if width > 1]
        return max(split) / widths.total() if split and sum(split) >= widths[1] / 2 else 0

    return max(SEPARATORS, key=agreement)


def _workbook(file: Upload) -> Iterator[list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            _check_size(file.name, sum(member.file_size for member in archive.infolist()))
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some programs record a wrong size
                yield _tidy(enumerate((map(_cell, row) for row in sheet.values), 1))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, OSError) as error:
        raise KpcError(f"{file.name} is not a readable workbook; save it again as XLSX.") from error


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else unicodedata.normalize("NFC", str(value))
