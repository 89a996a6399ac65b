"""The class's marks as CSV files, for people and for the Moodle and Canvas gradebooks."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

from boostdrill.answer_keys.gradebook.papers import Remark, question_order
from boostdrill.answer_keys.gradebook.results import Result
from boostdrill.answer_keys.gradebook.students import Person
from boostdrill.answer_keys.grading import tidy

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_REVIEW_COLUMNS = ("student", "question", "label", "part", "answer", "row", "issue", "file")
# Canvas's importer skips a column with one of these in its heading, in these capitals.
_CANVAS_TOTALS = re.compile("(Current|Final|Override) (Score|Points|Grade)")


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


def marks_table(results: Sequence[Result]) -> bytes:
    questions = {part.column: part.question for result in results for part in result.parts}
    columns = sorted(questions, key=lambda column: question_order(questions[column]))
    notes = ["note"] if any(result.unmarked for result in results) else []
    rows: list[Sequence[object]] = [["student", "total", "max", *columns, *notes]]
    for result in results:
        points: dict[str, object] = {part.column: part.points for part in result.parts}
        points |= {"total": result.total, "note": "incomplete" if result.unmarked else ""}
        total, *rest = (
            "" if result.is_absent or not result.parts else points.get(c, "")
            for c in ("total", *columns, *notes)
        )
        rows.append([result.student, total, result.most, *rest])
    return csv_bytes(rows)


def review_table(remarks: Iterable[Remark]) -> bytes:
    rows = ([getattr(remark, column) for column in _REVIEW_COLUMNS] for remark in remarks)
    return csv_bytes([_REVIEW_COLUMNS, *rows])


class GradeFiles:
    """An LMS takes a number as it stands, so totals are scaled to its grade item's maximum."""

    def __init__(
        self,
        results: Sequence[Result],
        people: Mapping[str, Person],
        title: str,
        out_of: float | None,
    ) -> None:
        self.out_of = tidy(out_of or 100)
        name = _CANVAS_TOTALS.sub(lambda found: found[0].capitalize(), title)
        self.heading = f"{name} (out of {self.out_of})" if out_of else f"{name} (%)"
        self._people, places = people, 2 if self.out_of >= 10 else 4
        self._grades = {
            r.student: tidy(min(round(r.share * self.out_of, places), self.out_of))
            if r.has_grade
            else ""
            for r in results
        }
        known = {student: people[student].identity for student in self._grades}
        self._moodle_ids = {
            "Email address": {student: ids.email for student, ids in known.items()},
            "ID number": {student: ids.number for student, ids in known.items()},
            "Username": {student: ids.login for student, ids in known.items()},
        }
        self.moodle_id = max(
            self._moodle_ids, key=lambda column: sum(map(bool, self._moodle_ids[column].values()))
        )
        """The column by which Moodle can find the most students."""
        self.not_in_moodle = [s for s, id_ in self._moodle_ids[self.moodle_id].items() if not id_]

    def moodle(self) -> bytes:
        """Moodle gives a row with an empty id to the student above, and refuses it at the top."""
        columns = [*dict.fromkeys(["ID number", "Email address", self.moodle_id])]
        rows = [
            [*(self._moodle_ids[column][student] for column in columns), grade]
            for student, grade in self._grades.items()
            if self._moodle_ids[self.moodle_id][student]
        ]
        rows.sort(key=lambda row: sum(map(bool, row[:-1])))
        return csv_bytes([[*columns, self.heading], *rows])

    def canvas(self) -> bytes:
        rows: list[Sequence[object]] = [
            [*_CANVAS_COLUMNS, self.heading],
            ["Points Possible", "", "", "", "", self.out_of],
        ]
        for student, grade in self._grades.items():
            name, ids = self._people[student]
            rows.append(
                [name, ids.canvas_id, ids.number, ids.login or ids.email, ids.section, grade]
            )
        return csv_bytes(rows)
