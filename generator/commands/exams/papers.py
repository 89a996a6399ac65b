"""Whose papers an exam has, and what their files are called."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from itertools import count, islice, product
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.rosters import Student, identity, loose_id, some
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
    version: str = ""
    """Papers of one version have the same problems. Empty where each student has their own."""

    def arranged(self, name: str) -> Any:
        """One of the student's arrangements, or an empty text."""
        return self.student.arrangements.get(name, "") if self.student else ""

    def student_entry(self) -> dict[str, Any]:
        """The student as the key lists them, with no more than a reprint needs."""
        assert self.student
        arrangements = {name: value for name, value in self.student.arrangements.items() if value}
        more = {"arrangements": arrangements, "version": self.version}
        known = {"id": self.id, "name": self.student.name, "roster": self.student.roster}
        return known | {name: value for name, value in more.items() if value}


def problem_of(entry: Entry) -> str:
    return json.dumps([entry["family"], entry["problem"]])


def stored_papers(key: Mapping[str, Any]) -> list[Paper]:
    papers = {
        owner: Paper(owner, None, stem, [], owner)
        for owner, stem in zip(key["files"], safe_names(key["files"].values()), strict=True)
    }
    for row in key["students"]:
        student = Student(row["id"], row["name"], row["roster"], {**row.get("arrangements", {})})
        paper = papers[student.id]
        papers[student.id] = paper._replace(student=student, version=row.get("version", ""))
    for entry in key["questions"]:
        papers[entry["student"] or entry["paper"]].entries.append(entry)
    return list(papers.values())


def version_names(copies: int) -> list[str]:
    """A, B, ... Z, AA, AB and so on."""
    names = ("".join(p) for length in count(1) for p in product(ascii_uppercase, repeat=length))
    return list(islice(names, copies))


def versions(stored: Sequence[Paper], copies: int) -> list[Paper]:
    """The versions that are still missing."""
    missing = version_names(copies)[len(stored) :]
    return [Paper(name, None, f"version-{name}", [], name) for name in missing]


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


def with_roster(
    stored: Sequence[Paper], students: Sequence[Student], again: set[str]
) -> tuple[list[Paper], list[str]]:
    """The stored papers, of which only those written again take a corrected row of the roster."""
    listed = {student.id: student for student in students}
    papers, gone, renamed, moved = [], [], [], []
    for paper in stored:
        if (known := paper.student) and (row := listed.get(paper.id)):
            # A fresh export has none of the added columns, and must not cancel what they said.
            row = row._replace(arrangements={**known.arrangements, **row.arrangements})
            if paper.id in again:
                paper = paper._replace(student=row)
            elif row.name != known.name:
                renamed.append(paper.id)
            elif any(
                (new or "") != (paper.arranged(n) or "") for n, new in row.arrangements.items()
            ):
                moved.append(paper.id)
        elif students:
            gone.append(paper.id)
        papers.append(paper)
    lists = {
        "Not on this roster, but their papers are kept: {}.": gone,
        "The roster has a new name for {}; --reprint ID prints it.": renamed,
        "The roster has new arrangements for {}, which are not on their papers yet. "
        "Add --reprint ID, or --force for all.": moved,
    }
    return papers, [message.format(some(ids)) for message, ids in lists.items() if ids]


def _known_as(student: Student) -> list[tuple[str, str]]:
    fields = identity(student._asdict())._replace(section="")._asdict() | {"id": student.id}
    return [(field, loose_id(value)) for field, value in fields.items() if value]
