"""Whose answers a row holds: one student for all spellings of an id, and never one for two people."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from boostdrill.answer_keys.errors import InputError, unknown
from boostdrill.answer_keys.files.roster_headings import Columns, plain
from boostdrill.answer_keys.files.rosters import ROUNDED_NUMBER, Identity, identity, loose_id
from boostdrill.answer_keys.files.tables import Row
from boostdrill.answer_keys.gradebook.papers import Key, Remark

_NO_ID = ("", "anonymous")  # The second is Microsoft Forms' word for no email.


def column_names(row: Row) -> list[str]:
    names = [" ".join(cell.lower().replace("_", " ").split()) for cell in row.cells]
    while names and not names[-1]:
        names.pop()
    return names


def cell_at(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


class Table:
    """A responses file, and its column of ids if it has one."""

    def __init__(
        self, path: Path, top: Row, rows: list[Row], named: str | None, is_moodle: bool
    ) -> None:
        self.path, self.is_moodle = path, is_moodle
        self.headings, self.header = top.cells, column_names(top)
        self.rows = [row for row in rows if row.cells != top.cells]
        self.columns = columns = Columns(self.header)
        student = [i for i, name in enumerate(self.header) if name == "student"]
        choices = (columns.emails if is_moodle else student) + columns.ids
        if named:
            choices = [i for i, name in enumerate(self.header) if plain(name) == plain(named)]
            if not choices:
                raise unknown("column", named, filter(None, top.cells))
        filled = (c for c in choices if any(cell_at(r.cells, c) not in _NO_ID for r in self.rows))
        self.id_column = next(filled, choices[0] if choices else None)

    def id_in(self, cells: Sequence[str]) -> str:
        """Moodle's ID numbers may be empty, and its emails then stand in."""
        written = cell_at(cells, self.id_column)
        if not written and self.is_moodle and self.columns.emails:
            written = cell_at(cells, self.columns.emails[0])
        return "" if written in _NO_ID else written

    def about_ids(self) -> str:
        example = next(filter(None, (self.id_in(row.cells) for row in self.rows)), None)
        if self.id_column is None or example is None:
            return f"{self.path} has no ids, so each answer goes to the owner of its label."
        return (
            f"{self.path}: the ids are from the column {self.headings[self.id_column]!r}, "
            f"such as {example}. --id-column chooses another."
        )


class Person(NamedTuple):
    name: str
    identity: Identity


class Roll:
    """The students of the keys' rosters, and those whom only the responses name."""

    def __init__(self, key: Key, tables: Sequence[Table]) -> None:
        self.people = {
            student: Person(stored.get("name") or "", identity({"id": student, **stored}))
            for student, stored in key.students.items()
        }
        self._on_roster = key.students
        self._by_id, self._by_other_id = (defaultdict[str, set[str]](set) for _ in range(2))
        for student, (_, known) in self.people.items():
            self._by_id[loose_id(student)].add(student)
            for other in filter(None, (known.number, known.login, known.email)):
                self._by_other_id[loose_id(other)].add(student)
        self._spellings: dict[str, dict[str, None]] = defaultdict(dict)
        for table in tables:
            for written in dict.fromkeys(table.id_in(row.cells) for row in table.rows):
                bare = re.sub(r"^'|(?<=\d)\.0$", "", unicodedata.normalize("NFC", written))
                is_address = table.is_moodle and "@" in bare
                self._spellings[loose_id(written)][bare.lower() if is_address else bare] = None
        self._seen: set[tuple[str, ...]] = set()
        self._doubts: dict[str, Remark] = {}

    def listed(self, written: str) -> str | None:
        """The roster's id, also for an email, or where a spreadsheet has dropped leading zeros."""
        if written in self._on_roster:
            return written
        loose = loose_id(written)
        fitting = self._by_id.get(loose) or self._by_other_id.get(loose) or set()
        return next(iter(fitting)) if len(fitting) == 1 else None

    def find(self, written: str) -> str:
        """Off the roster, the longest spelling is the one that still has its zeros."""
        spellings = self._spellings.get(loose_id(written)) or [written]
        return self.listed(written) or max(spellings, key=len)

    def identify(self, table: Table, row: Row, owner: str | None = None) -> str:
        """The student of a row, or "". `owner` is whom its question was printed for."""
        written = table.id_in(row.cells)
        if listed := self.listed(written) or owner:
            return listed
        if ROUNDED_NUMBER.fullmatch(written):
            raise InputError(
                f"Row {row.number}: a spreadsheet has rounded the id to {written}, which could be "
                "several students. Export the table again and keep that column as text, or name "
                "another column with --id-column."
            )
        if len(fitting := self._by_id.get(loose_id(written), ())) > 1:
            raise InputError(
                f"Row {row.number}: the id {written} could be {' or '.join(sorted(fitting))}."
            )
        if student := written and self.find(written):
            self._learn(student, table, row)
        return student

    def _learn(self, student: str, table: Table, row: Row) -> None:
        """Keep what the row says of its student, for the feedback page and the grade files."""
        columns, cells = table.columns, [*row.cells, *[""] * len(table.header)]
        names = [cells[column] for column in columns.names(cells) if column != table.id_column]
        others = {table.header[c]: cells[c] for c in columns.ids if cells[c] not in _NO_ID}
        if (seen := (student, *names, *others.values())) in self._seen:
            return
        self._seen.add(seen)
        written = table.id_in(cells) if "@" in student else student
        others = {h: c for h, c in others.items() if not ROUNDED_NUMBER.fullmatch(c)}
        roster = {
            heading: written if cell == table.id_in(cells) else cell
            for heading, cell in others.items()
        }
        new = Person(" ".join(names), identity({"id": written, "roster": roster}))
        old = self.people.setdefault(student, new)
        for before, now in zip(old.identity[:3], new.identity[:3], strict=True):
            if before and now and loose_id(before) != loose_id(now):
                raise InputError(
                    f"Row {row.number}: {student} is {now} here and {before} in an earlier row, so "
                    "may be two students. Correct one, or name another column with --id-column."
                )
        if old.name and new.name and plain(old.name) != plain(new.name):
            issue = f"one id has two names: {old.name} and {new.name}; marked as one student"
            self._doubts[student] = Remark(issue, student, row=row.number, file=str(table.path))
        merged = (before or now for before, now in zip(old.identity, new.identity, strict=True))
        self.people[student] = Person(old.name or new.name, Identity(*merged))

    def settle(self) -> list[Remark]:
        """After the last row: what is doubtful about the students who are on no roster."""
        remarks, holders = [*self._doubts.values()], defaultdict[str, dict[str, None]](dict)
        for student, (_, known) in self.people.items():
            for other in filter(None, known[:3]):
                holders[loose_id(other)][student] = None
        for student, (name, known) in self.people.items():
            if student in self._on_roster:
                continue
            issues = ["not on the roster"] if self._on_roster else []
            spellings = self._spellings[loose_id(student)]
            if len({*map(len, spellings)}) > 1:
                issues.append(f"the ids {' and '.join(spellings)} count as one student")
            # Such as the email of the assistant who filled in a form. No grade may go there.
            shared = [
                other
                for other in known[:3]
                if len(holders[loose_id(other)]) > 1 and loose_id(other) != loose_id(student)
            ]
            for other in shared[:1]:
                twin = next(holder for holder in holders[loose_id(other)] if holder != student)
                issues.append(f"{other} also stands for {twin}; marked as two students")
            kept = Identity(*("" if other in shared else other for other in known))
            self.people[student] = Person(name, kept)
            remarks += [Remark(issue, student) for issue in issues]
        return remarks
