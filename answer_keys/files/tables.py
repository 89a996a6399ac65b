"""Users' files as text or as rows of cells, however they were saved."""

from __future__ import annotations

import csv
import fnmatch
import os
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import compress, count, islice
from pathlib import Path
from typing import NamedTuple

from boostdrill.answer_keys.errors import InputError

LARGEST_FILE = 50 * 2**20
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")

_MOST_UNPACKED_BYTES = 500 * 2**20
_MOST_SPANNED_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*><[vif]')
_DELIMITERS = "\t;|,"  # Commas come last, as they also stand inside numbers and names.
_SAMPLE_ROWS = 200
# Web pages and joined files leave invisible marks, and ="007" keeps Excel from reading a number.
_WRAPPING = re.compile("[\u200b\ufeff=]")
_WRAPPED = re.compile('[\u200b\ufeff]|^="(.*)"$')


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts it, from 1."""
    cells: list[str]
    """Stripped. A spreadsheet's date cell reads as an ISO date, and a whole number has no `.0`."""


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # Zero for a pipe, which must be read to tell.
            data = file.read(limit + 1) if size <= limit else b""
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if max(size, len(data)) > limit:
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
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_rows(path: Path, most: int | None = None) -> list[Row]:
    """The rows that hold anything, from a CSV file or the first sheet that a workbook shows.

    `most` only spares reading a file far past the caller's limit, as titles and headers count here.
    """
    table = _sheet(path) if _is_workbook(path) else _delimited(path)
    rows = (Row(number, _bare(cells)) for number, cells in enumerate(table, 1) if cells)
    found = list(islice((row for row in rows if any(row.cells)), most and 3 * most))
    if most and len(found) == 3 * most:
        raise InputError(f"{path} has more than the limit of {most:,} rows.")
    return found


def table_name(path: Path) -> str:
    """What to call the table in a message that something is missing from it."""
    return f"The first sheet of {path}" if _is_workbook(path) else str(path)


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SPREADSHEETS


def _bare(cells: list[str]) -> list[str]:
    if _WRAPPING.search("".join(cells)):  # Seldom, and a large table has millions of cells.
        cells = [_WRAPPED.sub(r"\1", cell.strip()) for cell in cells]
    return [*map(str.strip, cells)]


def _delimited(path: Path) -> Iterator[list[str]]:
    # An empty last row is the sign that every quotation was closed.
    lines = StringIO(read_text(path) + "\n\n")

    def rows(delimiter: str) -> Iterator[list[str]]:
        lines.seek(0)
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)

    def odd_rows(delimiter: str) -> int:
        """How many of the first rows lack the commonest width above one."""
        widths = Counter(map(len, islice(filter(None, rows(delimiter)), _SAMPLE_ROWS)))
        return widths.total() - max([n for width, n in widths.items() if width > 1], default=0)

    number, cells = 0, list[str]()
    # csv.Sniffer is misled by title rows and decimal commas, and CleverCSV takes 0.3 s to import.
    try:
        for cells in rows(min(_DELIMITERS, key=odd_rows)):
            number += 1
            yield cells
    except csv.Error as error:
        raise InputError(
            f"{path} cannot be read as a table: {error}. Is a quotation mark left open?"
        ) from error
    if cells:
        raise InputError(f"{path}, row {number}: a quotation mark is opened and never closed.")


def _check_unpacked(path: Path, data: bytes) -> None:
    """Calamine holds every cell up to the farthest filled one, and aborts if memory runs out."""
    from zipfile import ZipFile, is_zipfile

    if not is_zipfile(BytesIO(data)):
        return
    book = ZipFile(BytesIO(data))
    if sum(member.file_size for member in book.infolist()) > _MOST_UNPACKED_BYTES:
        raise InputError(f"{path} unpacks to more than {_MOST_UNPACKED_BYTES // 2**20} MB.")
    for sheet in fnmatch.filter(book.namelist(), "xl/worksheets/*.xml"):
        column, row = b"", 0
        for cell in _FILLED_CELL.finditer(book.read(sheet)):
            column, row = max(column, cell[1].rjust(3)), max(row, int(cell[2]))
        width = sum(26**place * (letter % 32) for place, letter in enumerate(reversed(column)))
        if row * width > _MOST_SPANNED_CELLS:
            raise InputError(
                f"{path} reaches row {row:,} and column {column.decode().strip()}, past the limit "
                f"of {_MOST_SPANNED_CELLS:,} cells. Delete what stands far from the table."
            )


def _sheet(path: Path) -> Iterator[list[str]]:
    import zlib
    from zipfile import BadZipFile

    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.15g}"
        return cell.value if isinstance(cell, CellError) else str(cell)

    data = read_bytes(path)
    try:
        _check_unpacked(path, data)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        shown = (about.visible == SheetVisibleEnum.Visible for about in book.sheets_metadata)
        sheet = book.get_sheet_by_index(next(compress(count(), shown), 0), load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (CalamineError, BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}.") from error
    return ([*map(text, row)] if row.count("") < len(row) else [] for row in rows)
