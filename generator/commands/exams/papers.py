"""Whose papers an exam has, and what their files are called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count, islice, product
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.rosters import Student, identity, loose_id
from boostdrill.answer_keys.files.writing import safe_names

Entry: TypeAlias = dict[str, Any]


class Paper(NamedTuple):
    id: str
    """A student's id, or a version's letters."""
    student: Student | None
    stem: str
    """The name of its files, without their extension."""
    entries: list[Entry]
    """Its questions as the key holds them; empty until they are dealt."""


def stored_papers(key: Mapping[str, Any]) -> list[Paper]:
    students = {
        row["id"]: Student(row["id"], row["name"], row["roster"]) for row in key["students"]
    }
    papers = {
        owner: Paper(owner, students.get(owner), stem, [])
        for owner, stem in zip(key["files"], safe_names(key["files"].values()), strict=True)
    }
    for entry in key["questions"]:
        papers[entry["student"] or entry["paper"]].entries.append(entry)
    return list(papers.values())


def versions(stored: Sequence[Paper], copies: int) -> list[Paper]:
    """The versions that are still missing from A, B, ... Z, AA, AB and so on."""
    names = ("".join(p) for length in count(1) for p in product(ascii_uppercase, repeat=length))
    return [Paper(name, None, f"version-{name}", []) for name in islice(names, len(stored), copies)]


def newcomers(stored: Sequence[Paper], students: Sequence[Student]) -> list[Paper]:
    listed = {student.id for student in students}
    known = {paper.id for paper in stored}
    absent = [paper.student for paper in stored if paper.student and paper.id not in listed]
    unlisted = {name: student.id for student in absent for name in _known_as(student)}
    new = [student for student in students if student.id not in known]
    for student in new if unlisted else ():
        if earlier := [unlisted[name] for name in _known_as(student) if name in unlisted]:
            raise InputError(
                f"The roster has the id {student.id} where this exam has {earlier[0]}. "
                "If a spreadsheet has changed the ids, restore them. Other ids need --redeal."
            )
    wanted = [paper.stem for paper in stored] + [f"{s.id} {s.name}" for s in new]
    stems = islice(safe_names(wanted), len(stored), None)
    return [Paper(student.id, student, stem, []) for student, stem in zip(new, stems, strict=True)]


def _known_as(student: Student) -> list[tuple[str, str]]:
    fields = identity(student._asdict())._replace(section="")._asdict() | {"id": student.id}
    return [(field, loose_id(value)) for field, value in fields.items() if value]
