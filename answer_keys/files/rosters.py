"""Class rosters, as Moodle, Canvas, Blackboard, Brightspace and people save them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.tables import Row, read_rows, table_name

MOST_STUDENTS = 20_000
_LONGEST_ID, _LONGEST_NAME = 100, 200

# Headings in lower case without accents, spaces or punctuation; the best comes first.
_IDS = (
    "id", "studentid", "idnumber", "studentnumber", "studentno", "studentidnumber",
    "matriculationnumber", "matrikelnummer", "registrationnumber", "candidatenumber", "rollnumber",
    "rollno", "sisuserid", "sisid", "orgdefinedid", "userid", "netid", "username", "sisloginid",
    "loginid", "login", "emailaddress", "email", "identifier",
)  # fmt: skip
_NAMES = ("name", "fullname", "studentname", "student", "displayname", "sortablename")
_FIRST_NAMES = ("firstname", "givenname", "givennames", "forename", "first", "vorname")
_LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.I)


class Student(NamedTuple):
    id: str
    name: str
    roster: dict[str, str]
    """The student's row by its original headings, which an LMS needs to import marks."""


def read_roster(path: Path) -> list[Student]:
    header, rows = _table(path, read_rows(path, MOST_STUDENTS))
    if len(rows) > MOST_STUDENTS:
        raise InputError(f"{path} has {len(rows):,} students; the limit is {MOST_STUDENTS:,}.")
    id_columns, name_columns = _columns(header, _IDS), _name_columns(header)
    # Moodle exports an "ID number" column even where nobody has one.
    filled = [column for column in id_columns if any(_cell(row, column) for row in rows)]
    id_column = (filled or id_columns)[0]
    students, rows_by_id = [], dict[str, int]()
    for row in rows:
        place = f"{path}, row {row.number}"
        if any(row.cells[len(header.cells) :]):
            raise InputError(
                f"{place} has more cells than there are headings. "
                "Put a name that holds a comma in quotation marks."
            )
        name = " ".join(filter(None, [_cell(row, column) for column in name_columns]))
        cells = {heading: _cell(row, i) for i, heading in enumerate(header.cells) if heading}
        student = Student(_cell(row, id_column), name, cells)
        _check(student, place, header.cells[id_column])
        earlier = rows_by_id.setdefault(student.id.casefold(), row.number)
        if earlier != row.number:
            raise InputError(f"{place}: the id {student.id} is a duplicate of row {earlier}'s.")
        students.append(student)
    return students


def loose_id(student_id: str) -> str:
    """What is left of an id whatever a spreadsheet does to its case, zeros and accents."""
    folded = unicodedata.normalize("NFC", student_id).casefold().lstrip("'")
    return re.sub(r"^0+(?=.)|(?<=\d)\.0$", "", folded)


def _table(path: Path, rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header, which may stand below a title, and the students' rows."""
    for index, header in enumerate(rows[:50]):
        if _columns(header, _IDS) and _name_columns(header):
            if body := [row for row in rows[index + 1 :] if _is_student(row, header)]:
                return header, body
            raise InputError(f"{path} has no students below its headings.")
    found = f" Row {rows[0].number} has: {', '.join(rows[0].cells)[:200]}." if rows else ""
    raise InputError(f"{table_name(path)} needs a column headed id and one headed name.{found}")


def _is_student(row: Row, header: Row) -> bool:
    """Canvas puts rows about its assignments below the header."""
    is_posting_policy = set(map(_plain, row.cells)) <= {"", "manualposting", "muted"}
    return not (
        row.cells == header.cells or is_posting_policy or _plain(row.cells[0]) == "pointspossible"
    )


def _plain(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading))).casefold()


def _columns(header: Row, wanted: Sequence[str]) -> list[int]:
    headings = list(map(_plain, header.cells))
    return [headings.index(name) for name in wanted if name in headings]


def _name_columns(header: Row) -> list[int]:
    whole, first, last = (_columns(header, n)[:1] for n in (_NAMES, _FIRST_NAMES, _LAST_NAMES))
    if first and last:
        return first + last
    if whole and _plain(header.cells[whole[0]]) == "name":
        return first + whole + last  # Beside one half of a name, "name" is the other half.
    return whole or first + last


def _cell(row: Row, column: int) -> str:
    text = " ".join(row.cells[column].split()) if column < len(row.cells) else ""
    return unicodedata.normalize("NFC", re.sub("[\x00-\x1f\x7f-\x9f\u200b\ufeff]", "", text))


def _check(student: Student, place: str, heading: str) -> None:
    if not student.id:
        raise InputError(f"{place}: the cell under {heading!r} is empty. Each student needs an id.")
    if _ROUNDED_NUMBER.fullmatch(student.id):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id to {student.id}. "
            "Export the roster again, and keep that column as text."
        )
    if len(student.id) > _LONGEST_ID or len(student.name) > _LONGEST_NAME:
        raise InputError(
            f"{place}: an id has at most {_LONGEST_ID} characters, and a name {_LONGEST_NAME}."
        )
