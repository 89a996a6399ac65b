"""One student's result: their attempts, marked, with what the instructor changed afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from boostdrill.answer_keys.gradebook.overrides import Override
from boostdrill.answer_keys.gradebook.papers import Attempt, Remark
from boostdrill.answer_keys.gradebook.results import Grader, Result, counting, marked_parts
from boostdrill.answer_keys.gradebook.targets import Target


class Rules(NamedTuple):
    """What holds for the whole class."""

    counts: str
    """Which attempt: best, first or last."""
    dropped: Sequence[Target]
    overrides: Sequence[Override]


class Script(NamedTuple):
    student: str
    name: str
    attempts: Sequence[Attempt]
    overrides: Sequence[Override]
    """The student's own, which win over those for everyone."""


def mark_script(script: Script, rules: Rules, grader: Grader) -> tuple[Result, list[Remark]]:
    student, by_exam, remarks = script.student, list[Result](), list[Remark]()
    for _, attempts in groupby(script.attempts, key=lambda attempt: attempt.exam):
        tried = [_marked(script, attempt, rules, grader) for attempt in attempts]
        if len(tried) > 1:
            totals = ", ".join(f"{attempt.total:g}" for attempt in tried)
            issue = f"several attempts: {len(tried)} attempts ({totals}); the {rules.counts} counts"
            remarks.append(Remark(issue, student))
        result = counting(tried, rules.counts)
        remarks += _lowered(result, script)
        for override in script.overrides:
            result = override.applied(result, remarks)
        by_exam.append(result)
    if len(by_exam) > 1:
        totals = ", ".join(f"{r.total:g} of {r.most:g} in {r.attempt.exam}" for r in by_exam)
        remarks.append(Remark(f"several exams: {totals}; the {rules.counts} counts", student))
    return counting(by_exam, rules.counts), remarks


def _marked(script: Script, attempt: Attempt, rules: Rules, grader: Grader) -> Result:
    dropped = {part for target in rules.dropped for part in target.parts(attempt)}
    parts = [
        part._replace(is_dropped=True) if (part.question, part.part) in dropped else part
        for part in marked_parts(attempt, grader)
    ]
    in_no_key = [target for target in rules.dropped if not target.part and not target.exam]
    attempt = attempt._replace(
        # Points for one student by name say that they sat it.
        is_made=attempt.is_made or bool(script.overrides),
        unmarked=tuple(
            r for r in attempt.unmarked if not any(t.is_numbered(r.question) for t in in_no_key)
        ),
    )
    result = Result(script.student, script.name, parts, attempt)
    for override in rules.overrides if attempt.is_made else ():
        result = override.applied(result, [])
    return result


def _lowered(result: Result, script: Script) -> list[Remark]:
    own = {part for override in script.overrides for part in override.target.parts(result.attempt)}
    return [
        part.remark(
            f"lowered: the row for everyone gives {part.points:g}, and it had earned {part.earned:g}",
            result.student,
        )
        for part in result.counted
        if part.points < part.earned and (part.question, part.part) not in own
    ]
