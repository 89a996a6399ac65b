"""Users' files as text or as rows of cells, however they were saved."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from boostdrill.answer_keys.errors import InputError

LARGEST_FILE = 50 * 2**20
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")

_MOST_UNPACKED_BYTES = 500 * 2**20
_DELIMITERS = "\t;|,"  # Commas come last, as they also stand inside numbers and names.
_SAMPLE_ROWS = 200


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts it, from 1."""
    cells: list[str]
    """Stripped. A spreadsheet's date cell reads as an ISO date, and a whole number has no `.0`."""


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB.")
    return data


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
    """UTF-8, UTF-16 or UTF-32 with a byte-order mark, or else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(
        read_bytes(path, limit), user_encodings=["utf-8", "windows-1252"]
    ).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{path} is not text that can be read. Save it as UTF-8.")
    return StringIO(text, newline=None).read()


def read_rows(path: Path) -> list[Row]:
    """The rows that hold anything, from a CSV file or the first sheet of a workbook."""
    table = _sheet(path) if path.suffix.lower() in SPREADSHEETS else _delimited(path)
    rows = (Row(number, [cell.strip() for cell in cells]) for number, cells in enumerate(table, 1))
    return [row for row in rows if any(row.cells)]


def _delimited(path: Path) -> list[list[str]]:
    text = read_text(path)

    def rows(delimiter: str) -> Iterator[list[str]]:
        return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)

    def odd_rows(delimiter: str) -> int:
        """How many of the first rows lack the commonest width above one."""
        widths = Counter(map(len, islice(filter(None, rows(delimiter)), _SAMPLE_ROWS)))
        return widths.total() - max([n for width, n in widths.items() if width > 1], default=0)

    # csv.Sniffer is misled by title rows and decimal commas, and CleverCSV takes 0.3 s to import.
    try:
        return list(rows(min(_DELIMITERS, key=odd_rows)))
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as a table: {error}.") from error


def _sheet(path: Path) -> list[list[str]]:
    from zipfile import BadZipFile, ZipFile, is_zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    data = read_bytes(path)
    try:
        members = ZipFile(BytesIO(data)).infolist() if is_zipfile(BytesIO(data)) else []
        if sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to more than {_MOST_UNPACKED_BYTES // 2**20} MB.")
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheet = book.get_sheet_by_index(0, load_merged_cells=False)
        cells = sheet.to_python(skip_empty_area=False)
    except (CalamineError, BadZipFile) as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}.") from error
    return [[f"{c:.15g}" if isinstance(c, float) else str(c) for c in row] for row in cells]
