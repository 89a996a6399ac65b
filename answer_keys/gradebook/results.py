"""Mark each student's attempts, and keep the one that counts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from boostdrill.answer_keys.gradebook.papers import (
    Answered,
    Attempt,
    Cell,
    Entry,
    Remark,
    question_order,
)
from boostdrill.answer_keys.gradebook.responses import Responses
from boostdrill.answer_keys.grading import Grade, tidy
from boostdrill.answer_keys.marking import Mark
from boostdrill.answer_keys.policy import Verdict

Grader: TypeAlias = Callable[[Entry, Mapping[str, str]], Grade]


class Marked(NamedTuple):
    """One part of one student's paper."""

    question: str
    entry: Entry
    part: str
    cell: Cell
    mark: Mark
    points: float
    most: float
    override: str | None = None
    """The instructor's note, where the points were set by hand."""

    @property
    def typed(self) -> str:
        return self.cell.text

    @property
    def column(self) -> str:
        return f"q{self.question}.{self.part}"


class Result(NamedTuple):
    student: str
    name: str
    parts: list[Marked]
    attempt: Attempt

    @property
    def is_absent(self) -> bool:
        return not self.attempt.is_made and all(part.override is None for part in self.parts)

    @property
    def total(self) -> float:
        return tidy(round(sum(part.points for part in self.parts), 4))

    @property
    def most(self) -> float:
        return tidy(round(sum(part.most for part in self.parts), 4))

    @property
    def share(self) -> float:
        return self.total / self.most if self.most else 0

    @property
    def unmarked(self) -> list[Remark]:
        """The answers that could not be marked, and whose points were not set by hand either."""
        if self.is_absent:
            return []
        return [remark for remark in self.attempt.unmarked if not self._is_set_by_hand(remark)]

    @property
    def has_grade(self) -> bool:
        return bool(self.parts) and not self.is_absent and not self.unmarked

    def _is_set_by_hand(self, remark: Remark) -> bool:
        meant = [
            part.override is not None
            for part in self.parts
            if remark.part in ("", part.part)
            and (remark.question or remark.label.upper()) in (part.question, part.entry["label"])
        ]
        return bool(meant) and all(meant)


def mark_class(
    responses: Responses, grader: Grader, counts: str, remarks: list[Remark]
) -> Iterator[Result]:
    """Every student of the rosters or the responses. `counts` is best, first or last."""
    for student, attempts in responses.attempts.items():
        name = responses.roll.people[student].name
        tried = [Result(student, name, _marked(a.questions, grader), a) for a in attempts]
        if len(tried) > 1:
            totals = ", ".join(f"{attempt.total:g}" for attempt in tried)
            remarks.append(
                Remark(f"{len(tried)} attempts ({totals}); the {counts} counts", student)
            )
        yield _best(tried) if counts == "best" else tried[0 if counts == "first" else -1]


def _best(tried: list[Result]) -> Result:
    """Any attempt with an unmarked answer might be the best, and Moodle's best may be another."""
    best, attempts = max(tried, key=lambda result: result.share), [r.attempt for r in tried]
    unmarked = tuple(dict.fromkeys(remark for a in attempts for remark in a.unmarked))
    moodle_grade = max((a.moodle_grade for a in attempts if a.moodle_grade), default=None)
    attempt = best.attempt._replace(unmarked=unmarked, moodle_grade=moodle_grade)
    return best._replace(attempt=attempt)


def _marked(questions: Mapping[str, Answered], grader: Grader) -> list[Marked]:
    parts = []
    for number in sorted(questions, key=question_order):
        entry, cells = questions[number]
        marks = (
            grader(entry, {name: cell.text for name, cell in cells.items()}).parts if cells else {}
        )
        for part in entry["parts"]:
            name, most = part["name"], part["points"]
            mark, cell = marks.get(name, Mark(Verdict.BLANK)), cells.get(name, Cell())
            parts.append(Marked(number, entry, name, cell, mark, mark.points, most))
    return parts
