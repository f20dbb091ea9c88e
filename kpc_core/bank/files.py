"""Banks from the user's own words: pasted, or in a TXT, CSV, TSV or XLSX file."""

import re
from collections.abc import Iterable
from pathlib import Path

from kpc_core import tables
from kpc_core.bank.model import PROMPT, Bank, check_count, tidy
from kpc_core.errors import KpcError

TABLES = {".csv", ".tsv", *tables.WORKBOOKS, *tables.OTHER_SPREADSHEETS}
CLEAR_HEADINGS = ("concept", "word")
HEADINGS = (
    *CLEAR_HEADINGS,
    *("term", "keyword", "phrase", "label", "tag", "name", "class", "classes", "class name"),
    *("category", "categories", "item"),
)
BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")


def read_bank(source: tables.Source) -> Bank:
    file = tables.load(source)
    name = Path(file.name).stem
    if Path(file.name).suffix.lower() in TABLES:
        return _from_table(name, file)
    words = split_words(tables.read_text(file))
    headed = tables.find_column(words[:1], CLEAR_HEADINGS) is not None
    return Bank.of(name, words[headed:])


def split_words(text: str) -> list[str]:
    """One concept a line, less bullets and # comments; or a list with commas or semicolons."""
    check_count(text.count("\n") // 2)  # before any slow work; every other line may be empty
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith(("# ", "## ", "```"))]
    separators = sum(line.count(",") + line.count(";") + line.count("\t") for line in lines)
    if len(lines) == 1 or separators >= len(lines):  # else a comma is part of a concept
        lines = [part for line in lines for part in re.split(r"[,;\t]", line)]
    return _clean(BULLET.sub("", line.strip()) for line in lines)


def _clean(cells: Iterable[str]) -> list[str]:
    words = (cell.rstrip(",;").strip('"“”').replace("_", " ") for cell in cells)
    return [word for word in words if word.strip("-= ")]


def _from_table(name: str, file: tables.Upload) -> Bank:
    sheets = [[list(cells) for _, cells in sheet] for sheet in tables.read_sheets(file) if sheet]
    for rows in sheets:
        for start, header in enumerate(rows[: tables.HEADER_WITHIN]):
            if _is_header(header, rows[:start], rows[start + 1 : start + 20]):
                return _from_columns(name, header, rows[start + 1 :])
    rows = max(sheets, key=len, default=[])
    if len(rows) == 1 or all(sum(map(bool, cells)) == 1 for cells in rows):
        return Bank.of(name, _clean(cell for cells in rows for cell in cells))
    worded = {
        c for cells in rows[1:] for c, cell in enumerate(cells) if re.search(r"[^\W\d]", cell)
    }
    if len(worded) == 1:  # words beside numbers; a heading is a word above the numbers too
        headed = sum(bool(re.search(r"[^\W\d]", cell)) for cell in rows[0]) > 1
        return Bank.of(name, _clean(_column(rows[headed:], worded.pop())))
    raise KpcError(f'{file.name} has several columns; head the one with your words "concept".')


def _is_header(cells: list[str], above: list[list[str]], below: list[list[str]]) -> bool:
    if tables.find_column(cells, HEADINGS) is None:
        return False
    if len(cells) > 1:
        return bool(below) or tables.find_column(cells, CLEAR_HEADINGS) is not None
    # In a single column, "tag" or "label" further down is a word of the list.
    titled = len(above) <= 3 and tables.find_column(cells, CLEAR_HEADINGS) is not None
    return (not above or titled) and all(len(row) == 1 for row in below)


def _column(rows: list[list[str]], column: int) -> list[str]:
    return [cells[column] if column < len(cells) else "" for cells in rows]


def _from_columns(name: str, header: list[str], rows: list[list[str]]) -> Bank:
    """The concept column, each word in the prompt beside it if there is a "prompt" column."""
    check_count(len(rows))
    column = tables.find_column(header, HEADINGS) or 0
    prompts = tables.find_column(header, ["prompt"])
    by_prompt: dict[str, list[str]] = {}
    for cells in rows:
        if cells != header:
            given = "" if prompts is None else tidy(_column([cells], prompts)[0])
            by_prompt.setdefault(given or PROMPT, []).extend(_clean(_column([cells], column)))
    return Bank.in_prompts(name, by_prompt)
