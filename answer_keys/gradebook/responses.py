"""Tell which kind of responses file this is, and read it."""

from __future__ import annotations

from pathlib import Path

from boostdrill.answer_keys.errors import InputError, at
from boostdrill.answer_keys.files.tables import Row, read_rows, table_name
from boostdrill.answer_keys.gradebook.long_table import COLUMNS, read_long_table
from boostdrill.answer_keys.gradebook.moodle_download import FIRST_RESPONSE, read_moodle_download
from boostdrill.answer_keys.gradebook.papers import Key, Responses


def column_names(row: Row) -> list[str]:
    names = [" ".join(cell.lower().replace("_", " ").split()) for cell in row.cells]
    while not names[-1]:
        names.pop()
    return names


def read_responses(path: Path, key: Key) -> Responses:
    rows = read_rows(path)
    for index, row in enumerate(rows):
        header = column_names(row)
        if set(COLUMNS) <= set(header) or FIRST_RESPONSE in header:
            read = read_moodle_download if FIRST_RESPONSE in header else read_long_table
            with at(str(path)):
                if repeated := [name for name in ("student", *COLUMNS) if header.count(name) > 1]:
                    raise InputError(f"Row {row.number} has the column {repeated[0]} twice.")
                return read(header, rows[index + 1 :], key)
    raise InputError(
        f"{table_name(path)} has no header row with the columns {', '.join(COLUMNS)}, "
        "and is not a Moodle Responses download in English."
    )
