"""Responses as one row per answer: `label`, `part`, `answer`, and perhaps `student`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.tables import Row
from boostdrill.answer_keys.gradebook.papers import (
    Answered,
    Attempt,
    Cell,
    Entry,
    Key,
    Remark,
    Responses,
)
from boostdrill.answer_keys.grading import name_of_part

COLUMNS = ("label", "part", "answer")
_STUDENT_COLUMNS = ("student", "student id", "id", "email", "email address")


def read_long_table(header: Sequence[str], rows: Sequence[Row], key: Key) -> Responses:
    """A part that is answered again starts another attempt at its question."""
    student_column = next((name for name in _STUDENT_COLUMNS if name in header), "")
    if not student_column and not key.students:
        raise InputError("These questions belong to no one student, so add a `student` column.")
    cells: dict[str, dict[str, dict[str, list[Cell]]]] = defaultdict(lambda: defaultdict(dict))
    names, remarks, spellings = dict[str, str](), list[Remark](), dict[str, str]()
    for row in rows:
        fields = _fields(header, row)
        if all(fields[name].lower() == name for name in COLUMNS):
            continue
        written, answer = fields.get(student_column, ""), fields["answer"]
        remark = Remark("", written, "", fields["label"], fields["part"], answer, row.number)
        entry = key.entries.get(fields["label"].upper())
        if entry is None:
            remarks.append(remark._replace(issue="not marked: the key has no such label"))
            continue
        student = (
            key.student(written)
            or entry.get("student")
            or spellings.setdefault(written.casefold(), written)
        )
        if not student:
            remarks += [remark._replace(issue="not marked: no student is named")] if answer else []
            continue
        try:
            part = name_of_part([part["name"] for part in entry["parts"]], fields["part"])
        except InputError as error:
            remarks.append(remark._replace(issue=f"not marked: {error}"))
            continue
        if written and entry.get("student") and key.student(written) != entry["student"]:
            issue = f"this question was printed for {entry['student']}; marked for {student}"
            remarks.append(remark._replace(issue=issue))
        if fields.get("name"):
            names.setdefault(student, fields["name"])
        given = cells[student][entry["label"].upper()].setdefault(part, [])
        if answer and given:
            remarks.append(
                remark._replace(issue=f"repeats the part of row {given[0].row}", student=student)
            )
        given += [Cell(answer, row.number)] if answer else []
    numbers = _Numbers(key)
    attempts = [
        a for student, sat in cells.items() for a in _attempts(student, sat, key, numbers, remarks)
    ]
    return Responses(attempts, names, remarks)


def _fields(header: Sequence[str], row: Row) -> dict[str, str]:
    cells = [*row.cells, *[""] * (len(header) - len(row.cells))]
    fields = dict(zip(header, cells, strict=False))
    if header[-1] == "answer" and any(cells[len(header) :]):
        # An answer with commas, typed into a CSV file without quotes.
        fields["answer"] = ",".join(cells[len(header) - 1 :]).rstrip(",")
    return fields


class _Numbers:
    """A bank has no order, so its questions are numbered as the class meets each family."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._known: dict[tuple[str, int], int] = {}

    def of(self, entry: Entry, earlier: Sequence[Entry]) -> int:
        if not self._key.is_bank:
            return self._key.number(entry)
        repeat = sum(other["family"] == entry["family"] for other in earlier)
        return self._known.setdefault((entry["family"], repeat), len(self._known) + 1)


def _attempts(
    student: str,
    sat: dict[str, dict[str, list[Cell]]],
    key: Key,
    numbers: _Numbers,
    remarks: list[Remark],
) -> list[Attempt]:
    chosen: dict[int, str] = {}
    for label in sorted(sat, key=lambda label: not key.is_bank and not any(sat[label].values())):
        number = numbers.of(key.entries[label], [key.entries[other] for other in chosen.values()])
        if chosen.setdefault(number, label) != label:
            issue = f"not marked: question {number} of this student is {chosen[number]}"
            remarks += [
                Remark(issue, student, number, label, part, cell.text, cell.row)
                for part, cells in sat[label].items()
                for cell in cells
            ]
    count = max(
        (len(cells) for label in chosen.values() for cells in sat[label].values()), default=0
    )
    return [
        Attempt(
            student,
            {
                number: Answered(
                    key.entries[label],
                    {
                        part: cells[min(turn, len(cells) - 1)]
                        for part, cells in sat[label].items()
                        if cells
                    },
                )
                for number, label in chosen.items()
            },
        )
        for turn in range(max(count, 1))
    ]
