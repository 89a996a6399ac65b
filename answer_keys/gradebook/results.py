"""Mark each student's attempts, keep the one that counts, and apply the instructor's overrides."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from boostdrill.answer_keys.gradebook.papers import Answered, Attempt, Entry, Key, Remark, Responses
from boostdrill.answer_keys.grading import Grade, tidy
from boostdrill.answer_keys.marking import Mark
from boostdrill.answer_keys.policy import Verdict

Grader: TypeAlias = Callable[[Entry, Mapping[str, str]], Grade]

# Days since 1900 for the years 2000 to 2099, which is what a spreadsheet makes of `1/6`.
_DATE_SERIALS = range(36_526, 73_051)


class Marked(NamedTuple):
    """One part of one student's paper."""

    question: int
    entry: Entry
    part: str
    typed: str
    row: int | str
    mark: Mark
    points: float
    most: float
    override: str | None = None
    """The instructor's note, where the points were set by hand."""

    @property
    def column(self) -> str:
        return f"q{self.question}.{self.part}"


class Result(NamedTuple):
    student: str
    name: str
    parts: list[Marked]
    took_part: bool

    @property
    def is_absent(self) -> bool:
        return not self.took_part and all(part.override is None for part in self.parts)

    @property
    def total(self) -> float:
        return tidy(round(sum(part.points for part in self.parts), 4))

    @property
    def most(self) -> float:
        return tidy(round(sum(part.most for part in self.parts), 4))


def mark_class(
    key: Key, responses: Responses, grader: Grader, counts: str, remarks: list[Remark]
) -> Iterator[Result]:
    """Every student of the roster or the responses. `counts` is best, first or last."""
    attempts: dict[str, list[Attempt]] = {student: [] for student in key.students}
    for attempt in responses.attempts:
        attempts.setdefault(attempt.student, []).append(attempt)
    papers = _papers(key, responses)
    for student, made in attempts.items():
        name = key.students.get(student, {}).get("name") or responses.names.get(student, "")
        paper = papers.get(student) or papers[None]
        # A blank entry sheet has rows for everyone, but only students who sat a quiz are in Moodle's.
        took_part = any(key.is_bank or q.cells for a in made for q in a.questions.values())
        tried = [
            Result(student, name, _marked(paper | a.questions, grader), took_part)
            for a in made or [Attempt(student, {})]
        ]
        result = {"first": tried[0], "last": tried[-1], "best": max(tried, key=lambda r: r.total)}[
            counts
        ]
        if len(tried) > 1:
            totals = ", ".join(f"{attempt.total:g}" for attempt in tried)
            remarks.append(
                Remark(f"{len(tried)} attempts ({totals}); the {counts} counts", student)
            )
        yield result


def _papers(key: Key, responses: Responses) -> dict[str | None, dict[int, Answered]]:
    """The questions that count whether or not they were answered: a student's own, or everyone's."""
    papers: dict[str | None, dict[int, Answered]] = defaultdict(dict, {None: {}})
    if key.is_bank:
        for attempt in responses.attempts:
            for number, answered in attempt.questions.items():
                papers[None].setdefault(number, Answered(answered.entry, {}))
        return papers
    versions: dict[str, dict[int, Answered]] = defaultdict(dict)
    for entry in key.entries.values():
        unanswered = Answered(entry, {})
        papers[entry.get("student")].setdefault(key.number(entry), unanswered)
        versions[entry.get("paper") or ""][key.number(entry)] = unanswered
    for attempt in responses.attempts:
        for answered in attempt.questions.values():
            if version := answered.entry.get("paper"):
                papers.setdefault(attempt.student, versions[version])
    return papers


def _marked(questions: Mapping[int, Answered], grader: Grader) -> list[Marked]:
    parts = []
    for number, (entry, cells) in sorted(questions.items()):
        marks = (
            grader(entry, {name: cell.text for name, cell in cells.items()}).parts if cells else {}
        )
        for part in entry["parts"]:
            name, most = part["name"], part["points"]
            mark = marks.get(name, Mark(Verdict.BLANK))
            text, row = cells.get(name, ("", ""))
            parts.append(
                Marked(number, entry, name, text, row, mark, tidy(mark.points * most), most)
            )
    return parts


def to_review(results: Iterable[Result]) -> Iterator[Remark]:
    for result in results:
        if result.is_absent:
            yield Remark("absent: no answers", result.student)
        for part in result.parts:
            if part.override is None and (issue := _doubt(part)):
                yield Remark(
                    issue,
                    result.student,
                    part.question,
                    part.entry["label"],
                    part.part,
                    part.typed,
                    part.row,
                )


def _doubt(part: Marked) -> str | None:
    if part.mark.verdict is Verdict.INVALID:
        return f"invalid: {part.mark.reason}"
    if part.mark.verdict is Verdict.IMPRECISE:
        return "imprecise: close, but rounded too far or too early"
    is_serial = re.fullmatch(r"[0-9]{5}", part.typed) and int(part.typed) in _DATE_SERIALS
    if is_serial and part.mark.verdict is Verdict.WRONG:
        return "perhaps a date: a spreadsheet may have turned a fraction into this number"
    return None
