"""The grading worksheet of a Moodle assignment, which alone holds each student's participant number."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from boostdrill.answer_keys.files.roster_headings import plain
from boostdrill.answer_keys.files.rosters import identity, loose_id
from boostdrill.answer_keys.files.tables import Row
from boostdrill.answer_keys.gradebook.papers import Remark
from boostdrill.answer_keys.gradebook.students import Person, Table

# Moodle's words in English, German, French and Spanish.
_HEADINGS = ("identifier", "id", "identifiant", "identificador")
_PARTICIPANT = re.compile(r"(?:Participante?|Teilnehmer/in)\s*(\d+)")


def is_worksheet(header: Sequence[str], rows: Sequence[Row]) -> bool:
    if "answer" in header or not any(heading in _HEADINGS for heading in header):
        return False
    return any(_number(header, row) for row in rows[:1])


def _number(header: Sequence[str], row: Row) -> str:
    cells = (cell for heading, cell in zip(header, row.cells, strict=False) if heading in _HEADINGS)
    return next((found[1] for found in map(_PARTICIPANT.fullmatch, cells) if found), "")


def participant_numbers(
    worksheets: Sequence[Table], people: Mapping[str, Person], remarks: list[Remark]
) -> dict[str, str]:
    """By student. A page must never reach the wrong person, so only a sole match counts."""
    listed = {
        number: _person(table, row)
        for table in worksheets
        for row in table.rows
        if (number := _number(table.header, row))
    }
    numbers = _sole_matches(_by_ids(people), _by_ids(listed))
    taken = set(numbers.values())
    for student, number in _sole_matches(_by_name(people), _by_name(listed)).items():
        pairs = zip(people[student].identity[:3], listed[number].identity[:3], strict=True)
        has_other_ids = any(ours and theirs for ours, theirs in pairs)
        if not (has_other_ids or student in numbers or number in taken):
            numbers[student] = number
            name, known = listed[number]
            who = ", ".join(filter(None, [name, *known[:3]]))
            issue = f"matched by name alone: the feedback goes to participant {number} ({who})"
            remarks.append(Remark(issue, student))
    return numbers


def _person(table: Table, row: Row) -> Person:
    cells = [*row.cells, *[""] * len(table.header)]
    name = " ".join(cells[column] for column in table.columns.names(cells))
    known = {h: cell for h, cell in zip(table.header, cells, strict=False) if h not in _HEADINGS}
    return Person(name, identity({"id": "", "roster": known}))


def _by_ids(people: Mapping[str, Person]) -> dict[str, set[str]]:
    holders = defaultdict[str, set[str]](set)
    for who, (_, known) in people.items():
        for other in filter(None, known[:3]):
            holders[loose_id(other)].add(who)
    return holders


def _by_name(people: Mapping[str, Person]) -> dict[str, set[str]]:
    """A roster may put the family name first."""
    holders = defaultdict[str, set[str]](set)
    for who, (name, _) in people.items():
        if words := sorted(filter(None, map(plain, name.split()))):
            holders[" ".join(words)].add(who)
    return holders


def _sole_matches(ours: Mapping[str, set[str]], theirs: Mapping[str, set[str]]) -> dict[str, str]:
    pairs = {
        (a, b) for sign, holders in ours.items() for a in holders for b in theirs.get(sign, ())
    }
    students, numbers = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    return {a: b for a, b in sorted(pairs) if students[a] == numbers[b] == 1}
