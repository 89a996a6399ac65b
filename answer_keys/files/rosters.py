"""Class rosters, as learning systems, forms and people save them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError, unknown
from boostdrill.answer_keys.files.roster_arrangements import arrangement_columns, arrangements_in
from boostdrill.answer_keys.files.roster_headings import Columns, plain
from boostdrill.answer_keys.files.tables import Row, read_rows, table_name

MOST_STUDENTS = 20_000
_LONGEST_ID, _LONGEST_NAME, _MOST_NAMED = 100, 200, 8
ROUNDED_NUMBER = re.compile(r"'?\d([.,]\d+)?E\+\d+", re.I)
_STAFF = ("instructor", "teacher", "ta", "teachingassistant", "reader", "grader", "staff")

_columns = lru_cache(maxsize=16)(Columns)


class Student(NamedTuple):
    id: str
    name: str
    roster: dict[str, str]
    """The cells that say who this is, by their original headings. Read them with `identity`."""
    arrangements: Mapping[str, Any] = {}
    """Of `large_print`, `extra_time`, `room`, `seat` and `order`, those that have a column."""


class Identity(NamedTuple):
    """What an LMS may know a student by. A field is empty where the roster did not say."""

    number: str
    """The school's own: Moodle's ID number, Canvas's SIS User ID."""
    login: str
    email: str
    canvas_id: str
    section: str


class Roster(NamedTuple):
    students: list[Student]
    notes: list[str]
    """For the instructor: where the ids came from, and who was left out."""


def identity(student: Mapping[str, Any]) -> Identity:
    """Of one of a key's `students`, whether it holds the whole row, a part, or only an `id`."""
    row, student_id = student.get("roster") or {}, _bare_id(student["id"])
    columns, cells = _columns(tuple(row)), [*map(_bare_id, row.values())]
    number, login, canvas_id, section = (
        _first(cells, kind)
        for kind in (columns.numbers[:1], columns.logins, columns.canvas_ids, columns.sections)
    )
    addresses = [*(cells[column] for column in columns.emails), student_id, login]
    email = next((address for address in addresses if "@" in address), "")
    if not columns.numbers and student_id not in [cells[c] for c in columns.ids + columns.counter]:
        number = student_id
    return Identity("" if number == email else number, login, email, canvas_id, section)


def read_roster(
    path: Path,
    id_column: str | None = None,
    encoding: str | None = None,
    earlier: Sequence[Student] = (),
) -> Roster:
    """The `earlier` students have papers already, so the ids come from the same column as theirs."""
    header, rows = _table(path, read_rows(path, MOST_STUDENTS, encoding), id_column, earlier)
    headings, columns = header.cells, _columns(tuple(header.cells))
    left_out = {r.number: _name(r.cells, columns) for r in rows if _is_staff(r.cells, columns)}
    rows = [row for row in rows if row.number not in left_out]
    if not rows:
        raise InputError(f"{path} has no students below its headings.")
    if len(rows) > MOST_STUDENTS:
        raise InputError(f"{path} has {len(rows):,} students; the limit is {MOST_STUDENTS:,}.")
    known = {_bare_id(student.id): student for student in earlier}
    chosen = max(
        _id_columns(headings, id_column, earlier),
        key=lambda c: _merit([_bare_id(row.cells[c]) for row in rows], known),
    )
    spares = [] if id_column else [c for c in columns.logins + columns.emails if c != chosen]
    kept = {chosen, *columns.ids, *columns.sections}
    optional = arrangement_columns(headings)
    found, borrowed, repeated = dict[str, tuple[int, Student]](), [], []
    for number, cells in rows:
        place = f"{path}, row {number}"
        ids = [_bare_id(cells[column]) for column in (chosen, *spares)]
        name = _name(cells, columns)
        student_id = _earlier_id(ids, name, known) or next(filter(None, ids), "")
        row = dict[str, str]()
        for column in sorted(kept.union(columns.names(cells))):  # A form may repeat a heading.
            row[headings[column]] = row.get(headings[column]) or cells[column]
        student = Student(student_id, name, row, arrangements_in(cells, headings, optional, place))
        _check(student, place, headings[chosen])
        first_row, first = found.setdefault(student_id.casefold(), (number, student))
        if first_row == number:
            borrowed += [student_id] if _bare_id(student_id) in {*ids[1:]} - {ids[0]} else []
        elif _is_same_person(first, student):
            repeated.append(student_id)
            given = {what: value for what, value in first.arrangements.items() if value}
            merged = first._replace(arrangements={**student.arrangements, **given})
            found[student_id.casefold()] = first_row, merged
        else:
            raise InputError(f"{place}: the id {student_id} is a duplicate of row {first_row}'s.")
    students = [student for _, student in found.values()]
    example = min(students, key=lambda student: student.id in borrowed[:_MOST_NAMED])
    notes = [
        f"The ids are from the column {headings[chosen]!r}, such as {example.id} for "
        f"{example.name or 'a student with no name'}."
        + ("" if id_column or earlier else " --id-column chooses another.")
    ]
    lists = {
        "Large print": [s.id for s in students if s.arrangements.get("large_print")],
        "Extra time": [
            f"{s.id} ({extra})" for s in students if (extra := s.arrangements.get("extra_time"))
        ],
        "These had no id there, so their login or email is used": borrowed,
        "Listed more than once, and given one paper": repeated,
        "These have no name": [student.id for student in students if not student.name],
        "Left out, as staff or a test student": [*map(repr, left_out.values())],
    }
    return Roster(students, notes + [f"{what}: {some(who)}." for what, who in lists.items() if who])


def some(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more


def loose_id(student_id: str) -> str:
    """What is left of an id whatever a spreadsheet does to its case, zeros and accents."""
    folded = unicodedata.normalize("NFC", student_id).casefold().lstrip("'#")
    return re.sub(r"^0+(?=.)|(?<=\d)\.0$", "", folded)


def _table(
    path: Path, rows: list[Row], id_column: str | None, earlier: Sequence[Student]
) -> tuple[Row, list[Row]]:
    """The header, which may stand below a title, and the people's rows, each as wide as it."""
    named = [row for row in rows[:50] if Columns(row.cells).names(row.cells)]
    header = next((row for row in named if _id_columns(row.cells, id_column, earlier)), None)
    if not header and named and id_column:
        raise unknown(f"column of {path},", id_column, filter(None, named[0].cells))
    if not header:
        found = [f" Row {n} has: {', '.join(cells)[:200]}." for n, cells in (named or rows)[:1]]
        advice = " --id-column names the column of ids." if named else ""
        raise InputError(
            f"{table_name(path)} needs a column headed id and one headed name.{''.join(found)}{advice}"
        )
    width, columns, people = len(header.cells), Columns(header.cells), []
    id_columns = _id_columns(header.cells, id_column, earlier) + columns.ids
    for number, cells in rows[rows.index(header) + 1 :]:
        if any(cells[width:]):
            raise InputError(
                f"{path}, row {number} has more cells than there are headings. "
                "Put a name that holds a comma in quotation marks."
            )
        row = [*map(_clean, cells[:width]), *[""] * (width - len(cells))]
        # Canvas puts rows about its assignments below the header, and a chat adds a fence.
        is_somebody = _first(row, id_columns + columns.names(row))
        is_other = row[0] == "```" or plain(row[0]) == "pointspossible"
        if is_somebody and cells != header.cells and not is_other:
            people.append(Row(number, row))
    return header, people


def _id_columns(headings: list[str], named: str | None, earlier: Sequence[Student]) -> list[int]:
    if named:
        exact = [i for i, heading in enumerate(headings) if heading == named]
        return exact or [i for i, h in enumerate(headings) if h and plain(h) == plain(named)]
    used = [
        h for student in earlier[:1] for h, cell in student.roster.items() if cell == student.id
    ]
    usual = _columns(tuple(headings)).ids
    return usual + [i for i, heading in enumerate(headings) if heading in used]


def _merit(ids: list[str], known: Mapping[str, Student]) -> tuple[int, bool]:
    """Moodle exports an "ID number" column even where nobody has one."""
    return len({*map(loose_id, ids)} & {*map(loose_id, known)}), any(ids)


def _earlier_id(ids: list[str], name: str, known: Mapping[str, Student]) -> str | None:
    """The id on this student's paper. Older releases read a workbook's 004201 as 4201."""
    if found := [known[i].id for i in ids if i in known]:
        return found[0]
    unpadded = known.get(re.sub(r"\D", "", ids[0]).lstrip("0"))
    return unpadded.id if unpadded and unpadded.name == name else None


def _is_staff(cells: list[str], columns: Columns) -> bool:
    """Or the student whom Canvas or Blackboard makes up for a teacher's preview."""
    login = _first(cells, columns.logins)
    if columns.is_canvas and not _first(cells, columns.numbers):
        is_named_so = plain(_name(cells, columns)) in ("studenttest", "teststudent")
        if is_named_so or re.fullmatch("[0-9a-f]{40}", login):
            return True
    return login.endswith("_previewuser") or plain(_first(cells, columns.roles)) in _STAFF


def _is_same_person(one: Student, other: Student) -> bool:
    """Canvas lists a student once for each section, and a form can be sent twice."""
    first, second = (identity(s._asdict())._replace(section="") for s in (one, other))
    return one.name.casefold() == other.name.casefold() and first == second


def _name(cells: list[str], columns: Columns) -> str:
    return " ".join(cells[column] for column in columns.names(cells))


def _first(cells: Sequence[str], columns: Iterable[int]) -> str:
    return next(filter(None, (cells[column] for column in columns)), "")


def _bare_id(cell: str) -> str:
    """Brightspace puts # before an id, and Microsoft Forms has a word for no email."""
    return "" if cell == "anonymous" else cell.removeprefix("#")


def _clean(cell: str) -> str:
    text = re.sub("[\x00-\x1f\x7f-\x9f\u200b\ufeff]", "", " ".join(cell.split()))
    return unicodedata.normalize("NFC", text)


def _check(student: Student, place: str, heading: str) -> None:
    if not student.id:
        raise InputError(f"{place}: the cell under {heading!r} is empty. Each student needs an id.")
    if ROUNDED_NUMBER.fullmatch(student.id):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id to {student.id}. "
            "Export the roster again, and keep that column as text."
        )
    if len(student.id) > _LONGEST_ID or len(student.name) > _LONGEST_NAME:
        raise InputError(
            f"{place}: an id has at most {_LONGEST_ID} characters, and a name {_LONGEST_NAME}."
        )
