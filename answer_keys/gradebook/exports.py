"""The class's marks as CSV files, for people and for the Moodle and Canvas gradebooks."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from boostdrill.answer_keys.gradebook.papers import Key, Remark
from boostdrill.answer_keys.gradebook.results import Result

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    table = StringIO()
    csv.writer(table).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
            for cell in row
        ]
        for row in rows
    )
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    return table.getvalue().encode("utf-8" if table.getvalue().isascii() else "utf-8-sig")


def _total(result: Result) -> float | str:
    return "" if result.is_absent else result.total


def marks_table(results: Sequence[Result]) -> bytes:
    ordered = sorted(
        (part for result in results for part in result.parts), key=lambda part: part.question
    )
    columns = list(dict.fromkeys(part.column for part in ordered))
    rows: list[Sequence[object]] = [["student", "total", "max", *columns]]
    for result in results:
        points = {} if result.is_absent else {part.column: part.points for part in result.parts}
        rows.append(
            [result.student, _total(result), result.most, *(points.get(c, "") for c in columns)]
        )
    return csv_bytes(rows)


def review_table(remarks: Iterable[Remark]) -> bytes:
    return csv_bytes(
        [(*Remark._fields[1:], "issue"), *((*remark[1:], remark.issue) for remark in remarks)]
    )


def _roster(key: Key, result: Result) -> dict[str, str]:
    row = key.students.get(result.student, {}).get("roster") or {}
    cells = {column.strip().lower(): cell for column, cell in row.items()}
    email = result.student if "@" in result.student else cells.get("email", "")
    return {"email address": email, **cells}


def moodle_grades(key: Key, results: Sequence[Result], title: str) -> bytes:
    rows: list[Sequence[object]] = [["ID number", "Email address", title]]
    for result in results:
        known = _roster(key, result)
        number = known.get("id number", "" if "@" in result.student else result.student)
        rows.append([number, known["email address"], _total(result)])
    return csv_bytes(rows)


def canvas_grades(key: Key, results: Sequence[Result], title: str) -> bytes:
    most = max(result.most for result in results)
    rows: list[Sequence[object]] = [
        [*_CANVAS_COLUMNS, title],
        ["Points Possible", "", "", "", "", most],
    ]
    for result in results:
        known = _roster(key, result)
        if "sis login id" not in known and "sis user id" not in known:
            # Not a Canvas roster, so its "id" is the school's, and not Canvas's own number.
            is_email = "@" in result.student
            known = {"sis login id" if is_email else "sis user id": result.student}
        known.setdefault("student", result.name)
        rows.append(
            [*(known.get(column.lower(), "") for column in _CANVAS_COLUMNS), _total(result)]
        )
    return csv_bytes(rows)
