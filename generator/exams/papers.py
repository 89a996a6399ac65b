"""Whose papers an exam has, and what their files are called."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice, product
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.roster import Student

Entry: TypeAlias = dict[str, Any]

_LONGEST_STEM_BYTES = 120
_MOST_NAMED = 8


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
        owner: Paper(owner, students.get(owner), _safe(stem), [])
        for owner, stem in key["files"].items()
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
    unlisted = {_loosely(paper.id): paper.id for paper in stored if paper.id not in listed}
    papers, taken = [], {_as_folder(paper.stem) for paper in stored}
    for student in students:
        if student.id in known:
            continue
        if earlier := unlisted.get(_loosely(student.id)):
            raise InputError(
                f"The roster has the id {student.id} where this exam has {earlier}. "
                "A spreadsheet may have changed the ids; restore them."
            )
        stem = next(stem for stem in _stems(student) if _as_folder(stem) not in taken)
        taken.add(_as_folder(stem))
        papers.append(Paper(student.id, student, stem, []))
    return papers


def _loosely(student_id: str) -> str:
    return student_id.lstrip("0").casefold()


def _stems(student: Student) -> Iterator[str]:
    stem = _safe(f"{student.id} {student.name}").encode()[:_LONGEST_STEM_BYTES]
    yield (first := _safe(stem.decode(errors="ignore")))
    yield from (f"{first}-{number}" for number in count(2))


def _safe(text: str) -> str:
    """Letters and digits of any script, with hyphens between, as every file system takes them."""
    kept = "".join([c if unicodedata.category(c)[0] in "LMN" else " " for c in text])
    stem = "-".join(kept.split()) or "student"
    return f"{stem}-paper" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem) else stem


def _as_folder(stem: str) -> str:
    """Stems must differ without case, and in ASCII too, since folders of figures are named so."""
    return re.sub("[^a-z0-9]", "-", stem.lower())


def some(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more
