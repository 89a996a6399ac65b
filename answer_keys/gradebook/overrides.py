"""Points that the instructor sets by hand, for one student or for everyone who sat."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from boostdrill.answer_keys.errors import InputError, at
from boostdrill.answer_keys.files.tables import read_rows, table_name
from boostdrill.answer_keys.gradebook.papers import Attempt, Cell, Remark
from boostdrill.answer_keys.gradebook.responses import MOST_ROWS, Responses
from boostdrill.answer_keys.gradebook.results import GROUPED_NUMBER, Result, read_points
from boostdrill.answer_keys.gradebook.students import column_names
from boostdrill.answer_keys.gradebook.targets import Target
from boostdrill.answer_keys.grading import tidy

COLUMNS = ("student", "question", "part", "points", "note")
EVERYONE = ""

_WORDS_FOR_EVERYONE = ("everyone", "all", "*")
_AT_LEAST = re.compile(r"at least\s*", re.I)


class Override(NamedTuple):
    target: Target
    points: Cell
    """A number, `at least` and a number, or `full`."""
    note: str

    @property
    def place(self) -> str:
        return f"{self.points.file}, row {self.points.row}"

    def applied(self, result: Result, remarks: list[Remark]) -> Result:
        """More points for a whole question go to the parts that lack some."""
        meant = self.target.parts(result.attempt)
        parts = {i: p for i, p in enumerate(result.parts) if (p.question, p.part) in meant}
        if not parts:
            return result
        written = _AT_LEAST.sub("", self.points.text, count=1)
        most = tidy(sum(part.most for part in parts.values()))
        with at(self.place):
            points = most if written.lower() == "full" else read_points(written, most)
        if "," in written and GROUPED_NUMBER.fullmatch(written):
            issue = f"thousands or decimals: the points were read as {points:g}"
            remarks.append(
                parts[min(parts)]._replace(cell=self.points).remark(issue, result.student)
            )
        now = tidy(sum(part.points for part in parts.values()))
        is_waiting = any(part.is_waiting for part in parts.values())  # A marker may yet give more.
        if written != self.points.text and points < most and (is_waiting or now >= points):
            return result
        changed = [*result.parts]
        for index, part in parts.items():
            if points > now:
                share = part.points + (part.most - part.points) * (points - now) / (most - now)
            else:
                share = part.points * points / now if now else 0
            changed[index] = part._replace(points=tidy(share), override=self.note, is_waiting=False)
        return result._replace(parts=changed)


def read_overrides(
    path: Path, encoding: str | None, responses: Responses
) -> tuple[dict[str, list[Override]], list[str]]:
    """Each student's rows and those of `EVERYONE`, and a message about each of the latter."""
    found, messages = defaultdict[str, list[Override]](list), list[str]()
    if not (rows := read_rows(path, MOST_ROWS, encoding)):
        return found, messages
    first = next((r for r in rows if {"student", "part", "points"} <= set(column_names(r))), None)
    if first is None:
        raise InputError(f"{table_name(path)} needs a header row with {', '.join(COLUMNS)}.")
    header = column_names(first)
    everyones = [attempt for made in responses.attempts.values() for attempt in made]
    taken = set[tuple[str, ...]]()
    for row in (r for r in rows if r.number > first.number and column_names(r) != header):
        with at(f"{path}, row {row.number}"):
            fields = _fields(header, row.cells)
            target = Target.of(fields["question"] or fields["label"], fields["part"])
            if (student := responses.roll.find(fields["student"])) in responses.attempts:
                attempts = responses.attempts[student]
                _check_own(target, attempts)
            elif fields["student"].lower() in _WORDS_FOR_EVERYONE:
                student, attempts = EVERYONE, everyones
                what = target.check(attempts)
                messages.append(f"For {what}, everyone who sat gets {fields['points']} points.")
            else:
                raise InputError(
                    f"There is no student {fields['student']!r}. For all who sat, write everyone."
                )
            parts = {(student, a.student, a.exam, *p) for a in attempts for p in target.parts(a)}
            if parts & taken:
                raise InputError("An earlier row sets this part too.")
            taken |= parts
        points = Cell(fields["points"], row.number, str(path))
        found[student].append(Override(target, points, fields["note"]))
    return found, messages


def _check_own(target: Target, attempts: Sequence[Attempt]) -> None:
    if len(sat := [*dict.fromkeys(a.exam for a in attempts if target.questions(a))]) > 1:
        raise InputError(
            f"This student sat {' and '.join(sat)}. "
            f"Say which you mean, as in {sat[0]}:{target.question}."
        )
    if not sat:
        raise InputError(f"This student has no question {target.question!r}.")
    target.check(attempts)


def _fields(header: Sequence[str], cells: Sequence[str]) -> Mapping[str, str]:
    """People type this file, and leave the quotation marks off what holds a comma."""
    fields = defaultdict(str, zip(header, cells, strict=False))
    written, *after = cells[header.index("points") :] or [""]
    whole = _AT_LEAST.sub("", written)
    is_free_text = header[header.index("points") + 1 :][:1] in ([], ["note"])
    if is_free_text and after and whole.isdigit() and after[0].isdigit():
        raise InputError(
            f"The points could be {whole} or {whole},{after[0]}. Write {whole}.{after[0]}, "
            "or put words in the note."
        )
    if header[-1] == "note":
        fields["note"] = ", ".join(filter(None, cells[len(header) - 1 :]))
    return fields
