"""Points that the instructor sets by hand, in rows that name a question by number or label."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from boostdrill.answer_keys.errors import InputError, at
from boostdrill.answer_keys.files.tables import read_rows, table_name
from boostdrill.answer_keys.gradebook.papers import Remark
from boostdrill.answer_keys.gradebook.responses import MOST_ROWS
from boostdrill.answer_keys.gradebook.results import Marked, Result
from boostdrill.answer_keys.gradebook.review import GROUPED_NUMBER
from boostdrill.answer_keys.gradebook.students import Roll, column_names
from boostdrill.answer_keys.grading import name_of_part, tidy

COLUMNS = ("student", "question", "part", "points", "note")

_POINTS = re.compile(r"\d*[.,]?\d+(e[-+]?\d+)?", re.I)


def apply_overrides(
    path: Path, encoding: str | None, roll: Roll, results: Sequence[Result], remarks: list[Remark]
) -> int:
    """Returns how many parts were set."""
    if not (rows := read_rows(path, MOST_ROWS, encoding)):
        return 0
    first = next((r for r in rows if {"student", "part", "points"} <= set(column_names(r))), None)
    if first is None:
        raise InputError(f"{table_name(path)} needs a header row with {', '.join(COLUMNS)}.")
    header = column_names(first)
    by_student = {result.student: result for result in results}
    body = [row for row in rows if row.number > first.number and column_names(row) != header]
    for row in body:
        with at(f"{path}, row {row.number}"):
            fields = _fields(header, row.cells)
            if (student := roll.find(fields["student"])) not in by_student:
                raise InputError(f"There is no student {fields['student']!r}.")
            part = _override(by_student[student].parts, fields)
        if "," in fields["points"] and GROUPED_NUMBER.fullmatch(fields["points"]):
            issue = f"thousands or decimals: the points were read as {part.points:g}"
            about = (part.question, part.entry["label"], part.part, fields["points"])
            remarks.append(Remark(issue, student, *about, row.number, str(path)))
    return len(body)


def _fields(header: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    """People type this file, and leave the quotation marks off what holds a comma."""
    fields = defaultdict(str, zip(header, cells, strict=False))
    whole, *after = cells[header.index("points") :] or [""]
    is_free_text = header[header.index("points") + 1 :][:1] in ([], ["note"])
    if is_free_text and after and whole.isdigit() and after[0].isdigit():
        raise InputError(
            f"The points could be {whole} or {whole},{after[0]}. Write {whole}.{after[0]}, "
            "or put words in the note."
        )
    if header[-1] == "note":
        fields["note"] = ", ".join(filter(None, cells[len(header) - 1 :]))
    return fields


def _override(parts: list[Marked], fields: Mapping[str, str]) -> Marked:
    wanted = (fields["question"] or fields["label"]).upper().removesuffix(".0")
    found = {
        part.part: index
        for index, part in enumerate(parts)
        if wanted in (part.question.upper(), f"Q{part.question.upper()}", part.entry["label"])
    }
    if not found:
        raise InputError(f"This student has no question {wanted!r}.")
    index = found[name_of_part(list(found), fields["part"])]
    written, most = fields["points"], parts[index].most
    if (
        not _POINTS.fullmatch(written)
        or (points := float(written.replace(",", "."))) > most + 0.005
    ):
        raise InputError(f"points must be a number from 0 to {most:g}, not {written!r}.")
    if GROUPED_NUMBER.fullmatch(written) and 1000 * points <= most:
        raise InputError(
            f"The points could be {points:g} or {1000 * points:g}. Write one of these."
        )
    if parts[index].override is not None:
        raise InputError("An earlier row sets this part too.")
    parts[index] = parts[index]._replace(points=tidy(min(points, most)), override=fields["note"])
    return parts[index]
