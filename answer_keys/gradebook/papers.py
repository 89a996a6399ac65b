"""What a class's responses are read into, and what the key says about who sat what."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from boostdrill.answer_keys.files.rosters import loose_id

Entry: TypeAlias = Mapping[str, Any]


class Cell(NamedTuple):
    text: str
    row: int


class Answered(NamedTuple):
    """One student's answers to one question, by part name."""

    entry: Entry
    cells: dict[str, Cell]


class Attempt(NamedTuple):
    student: str
    questions: dict[int, Answered]
    """By the question's number on the paper or in the quiz."""


class Remark(NamedTuple):
    """A line of the review list."""

    issue: str
    student: str = ""
    question: int | str = ""
    label: str = ""
    part: str = ""
    answer: str = ""
    row: int | str = ""


class Responses(NamedTuple):
    attempts: list[Attempt]
    """Each student's, in the order in which they were made."""
    names: dict[str, str]
    remarks: list[Remark]


class Key:
    def __init__(self, key: Mapping[str, Any]) -> None:
        self.title: str = key.get("title") or ""
        self.entries: dict[str, Entry] = {
            entry["label"].upper(): entry for entry in key["questions"]
        }
        self.students: dict[str, Mapping[str, Any]] = {
            s["id"]: s for s in key.get("students") or ()
        }
        for entry in key["questions"]:
            if entry.get("student"):
                self.students.setdefault(entry["student"], {})
        self.is_bank = any("gaps" in entry for entry in key["questions"])
        self._positions = {label: at for at, label in enumerate(self.entries, 1)}
        spellings = Counter(map(loose_id, self.students))
        self._by_spelling = {loose_id(s): s for s in self.students if spellings[loose_id(s)] == 1}

    def number(self, entry: Entry) -> int:
        """A question's place on its paper."""
        return int(entry.get("number") or self._positions[entry["label"].upper()])

    def student(self, written: str) -> str | None:
        """The roster's id, even where a spreadsheet has dropped its leading zeros."""
        return written if written in self.students else self._by_spelling.get(loose_id(written))
